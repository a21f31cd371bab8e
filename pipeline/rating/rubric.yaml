# What raters read, in the corpus's language. Each criterion has a meaning for each of its choices,
# in their order. A question is also its cells' prompt, which Excel limits to 255 characters.
en:
  user: 'User: '
  robot: 'Robot: '
  instructions:
    - Each row of the ratings tab is one reply by the robot to the user's last turn.
    - Rate each reply on its own, and each criterion apart from the others. Work alone.
    - Replies to one context stand together, in random order. People or programs wrote them.
    - Ignore capital letters and spacing. An empty reply gets the lowest scores, and is neutral.
    - Leave a cell blank if you cannot judge it. Keep the item column and the headers as they are.
  criteria:
    fluency: &fluency
      question: Read alone, is the reply well-formed language? Ignore whether it is true or fitting.
      meanings:
        - Broken or hard to understand.
        - Understandable, but with errors, repetition or awkward wording.
        - Natural; a fluent speaker could have written it.
    bilateral_consistency:
      question: Is the reply true to both profiles, the user's and the robot's?
      meanings:
        - It conflicts with a profile, gives one speaker's facts to the other, or makes no sense.
        - It conflicts with neither profile, and draws on neither.
        - It draws on one profile or both, each for the right speaker, and conflicts with neither.
    context_consistency:
      question: Does the reply follow from the conversation?
      meanings:
        - It is unrelated to the last turn, or conflicts with what was said.
        - It fits, but is so general that it would fit many conversations.
        - It responds to this conversation in particular, and agrees with what was said.
    consistency_label:
      question: How does the reply stand to the robot's profile? Ignore the user's profile.
      meanings:
        - It states or implies something in the profile, and goes against none of it.
        - The profile neither supports it nor rules it out.
        - Some part of it cannot be true if the profile is.
    fluency_1_to_3: *fluency
zh:
  user: 用户：
  robot: 机器人：
  instructions:
    - ratings 工作表的每一行，是机器人对用户最后一句话的一条回复。
    - 请独立完成，逐条评分，各项标准互不影响。
    - 同一段对话的回复排在一起，顺序随机；它们可能出自真人，也可能出自程序。
    - 不必在意大小写和空格。空回复给最低分，标签选 neutral。
    - 无法判断时请留空。请勿改动 item 列和表头。
  criteria:
    fluency: &fluency_zh
      question: 单看这条回复，语言是否通顺？不考虑内容是否属实、是否切题。
      meanings:
        - 不成句，或难以理解。
        - 能看懂，但有语病、重复或生硬之处。
        - 自然通顺，像母语者写的。
    bilateral_consistency:
      question: 回复是否同时符合用户和机器人双方的个人资料？
      meanings:
        - 与某一方的资料冲突、把双方的信息弄混，或不知所云。
        - 与双方的资料都不冲突，但也没有用到。
        - 用到了一方或双方的资料，对象正确，且与双方都不冲突。
    context_consistency:
      question: 回复是否承接上文？
      meanings:
        - 与最后一句话无关，或与上文矛盾。
        - 接得上，但很笼统，放在许多对话里都行。
        - 针对这段对话作答，且与上文一致。
    consistency_label:
      question: 回复与机器人的个人资料是什么关系？不考虑用户的资料。
      meanings:
        - 一致：说出或暗示了资料中的内容，且没有任何冲突。
        - 中立：资料既不支持也不否定这条回复。
        - 矛盾：如果资料属实，回复中就有内容不可能成立。
    fluency_1_to_3: *fluency_zh
