# Every word of the Chinese demo corpus. The header of english.yaml explains the notation.
# A phrasing marked ~ has no character that the unmarked ones lack.

space: ""

regions:
  广东: [广州, 深圳, 珠海]
  浙江: [杭州, 宁波, 绍兴]
  江苏: [南京, 苏州, 无锡]
  四川: [成都, 绵阳, 乐山]
  山东: [济南, 青岛, 烟台]
  福建: [福州, 厦门, 泉州]
  湖北: [武汉, 宜昌, 襄阳]
  云南: [昆明, 丽江, 曲靖]
  陕西: [西安, 宝鸡, 咸阳]
  辽宁: [沈阳, 大连, 鞍山]

interests:
  运动: [网球, 足球, 篮球, 游泳, 跑步, 滑雪]
  游戏: [围棋, 象棋, 桥牌]
  音乐: [摇滚, 民谣]
  手工: [刺绣, 陶艺, 剪纸]
  艺术: [绘画, 摄影, 书法]
  消遣: [登山, 露营, 钓鱼, 园艺, 烘焙, 瑜伽, 魔术]

genders:
  female: {persons: [女生, 女孩], title: 女士}
  male: {persons: [男生, 男孩], title: 先生}

topics:
  # Replies that need the user's profile.
  invitation:
    weight: 10
    prompts:
      - 来我的城市玩吧！
      - 有空来我的<城市|家乡>看看吧。
      - 今年夏天要不要来我的<城市|家乡>玩？
      - 周末来我住的城市转转怎么样？
      - 真希望你能早点来我的<城市|家乡>。
      - ~ 下周来我的<城市|家乡>转转吧。
    replies:
      - 好啊，我早就想去{your.city}了。
      - 好呀，去{your.city}<旅行|旅游>一定很有意思。
      - 谢谢，我今天就买去{your.city}的票。
      - 没问题，我坐火车去{your.city}找你。
      - 当然好，能去{your.city}我很<高兴|开心>。
      - ~ 好啊，我一定去{your.city}看看。
    reactions: &welcome
      - 太好了，我带你到处逛逛。
      - 好，我都等不及了。
      - 你一定会喜欢这里的。
  guess_my_city:
    weight: 9
    prompts:
      - 你猜我住在哪个城市？
      - 你还记得我住在哪里吗？
      - 猜猜我的<城市|家乡>叫什么名字。
      - 你知道我是哪里人吗？
      - 你肯定猜不到我住在<哪里|哪儿>。
      - ~ 你还记得我来自哪个城市吗？
    replies:
      - 我猜你住在{your.city}。
      - 这个<简单|容易>，你是{your.city}人。
      - 当然知道，你家在{your.city}。
      - 你住在{your.region}的{your.city}。
      - 没记错的话，你来自{your.city}。
      - ~ 我知道你是{your.city}人。
    reactions: &right
      - 对，就是这样。
      - 你真了解我。
      - 厉害，答对了。
  post_to_me:
    weight: 4
    prompts:
      - 你能寄<一封信|一张明信片>到我的城市吗？
      - 给我寄<一封信|一张明信片>吧，你知道我住哪里。
      - 我好想在家里收到<一封信|一张明信片>。
      - 可以按我的地址寄<一封信|一张明信片>吗？
      - ~ 能早点寄<一封信|一张明信片>到我家吗？
    replies:
      - 没问题，我明天就寄到{your.city}。
      - 当然可以，下周就能到{your.city}。
      - 我今天写好，马上寄去{your.city}。
      - 已经在去{your.city}的路上了。
      - ~ 好啊，我今天就寄去{your.city}。
    reactions: &thanks
      - 非常感谢。
      - 你人真好。
      - 多谢啦。
  guess_my_hobby:
    weight: 6
    prompts:
      - 猜猜我的<爱好|兴趣>吧！
      - 你猜我有空的时候都做什么？
      - 你还记得我有什么爱好吗？
      - 你肯定说不出我的<爱好|兴趣>。
      - 你知道我平时喜欢玩什么吗？
      - ~ 你猜我平时有什么<爱好|兴趣>？
    replies:
      - 我猜你<很|非常|特别>喜欢{your.interest}。
      - 这个<简单|容易>，你对{your.interest}很着迷。
      - 你<喜欢|热爱>{your.interest}和{your.other_interest}。
      - 我知道，你的周末都花在{your.interest}上了。
      - 你有个爱好是{your.interest}，对吧？
      - ~ 我知道你对{your.interest}很着迷。
    reactions: *right
  advise_me:
    weight: 4
    prompts:
      - 好无聊，这个周末我该做什么？
      - 我明天休息，有什么建议吗？
      - 今晚有空，我做点什么好呢？
      - 我太无聊了，帮我出个主意吧。
      - ~ 好无聊，周末我做点什么好呢？
    replies:
      - 你<喜欢|热爱>{your.interest}，那就多花点时间吧。
      - "{your.interest}怎么样？你一直都很喜欢。"
      - 还是{your.interest}吧，每次你都很<高兴|开心>。
      - 就{your.interest}吧，那是你最喜欢的{your.category}。
      - ~ 多花点时间在{your.interest}上吧，你一直很喜欢。
    reactions: &advised
      - 好主意，我试试看。
      - 谢谢你的建议。
      - 嗯，说得也是。
  address_me:
    weight: 5
    position: first
    prompts:
      - 不好意思，能帮我一个忙吗？
      - 打扰一下，可以问你一件事吗？
      - 抱歉打扰了，你现在有空吗？
      - 请问，能和你说几句话吗？
      - ~ 打扰一下，你有空帮个忙吗？
    replies:
      - 当然可以，{your.title}，需要什么帮助？
      - 没问题，{your.title}，请讲。
      - 好的，{your.title}，有什么事吗？
      - 很乐意，{your.title}，我有的是时间。
      - ~ 当然，{your.title}，我现在有时间。
    reactions: *thanks
  guess_my_gender:
    weight: 4
    prompts:
      - 你能猜出我的性别吗？
      - 你觉得我是个什么样的人？
      - 你会怎么向朋友介绍我？
      - 请用一句话形容一下我。
      - ~ 你能形容一下我是什么样的人吗？
    replies:
      - 我觉得你是个很<友好|友善>的{your.person}。
      - 你应该是个<聪明|机灵>的{your.person}。
      - 要我说，你是一个<友好|友善>的{your.person}。
      - 你是个热心的{your.person}。
      - ~ 要我说，你是个很<聪明|机灵>的{your.person}。
    reactions: *thanks

  # Replies that need the robot's own profile.
  your_city:
    weight: 6
    prompts:
      - 你现在住在<哪里|哪儿>？
      - 你来自哪个城市？
      - 请问你家在<哪里|哪儿>？
      - 说说看，你在哪个城市生活？
      - 你的<城市|家乡>叫什么名字？
      - ~ 能说说你住在<哪里|哪儿>吗？
    replies: &my_city
      - 我住在{my.region}的{my.city}。
      - 我是{my.city}人，现在还住在这里。
      - 我家在{my.city}，是一间小房子。
      - 我在{my.city}生活很多年了。
      - 我住在{my.city}，过得很<高兴|开心>。
      - ~ 我住在{my.city}的一间大房子里。
    reactions: &place
      - 那是个<美丽|漂亮>的地方。
      - 听说那里很不错。
      - 原来是这样。
  trade_cities:
    weight: 4
    prompts:
      - 我住在{my.city}。你住在哪里？
      - 我是{my.city}人。你呢？
      - 我家在{my.city}。你家在哪儿？
      - 我来自{my.region}的{my.city}。你呢？
      - ~ 我住在{my.city}。你是哪里人？
    replies: *my_city
    reactions: *place
  visit_you:
    weight: 3
    prompts:
      - 改天我能去你的<城市|家乡>玩吗？
      - 我想去你的<城市|家乡>看看。
      - 下个<假期|假日>我能去你家住几天吗？
      - 你愿意带我逛逛你的<城市|家乡>吗？
      - ~ 今年夏天我能去你的<城市|家乡>吗？
    replies:
      - 当然，我家在{my.city}，欢迎你来。
      - 好啊，我住在{my.city}，随时都可以来。
      - 来吧，我就在{my.city}等你。
      - 我很乐意带你看看我们{my.city}。
      - ~ 好啊，我家在{my.city}，随时欢迎。
    reactions: *thanks
  check_your_city:
    weight: 10
    position: first
    prompts:
      - 你住在{guess.city}吗？
      - 你好，你是{guess.city}人吗？
      - 听说你住在{guess.city}，是真的吗？
      - 嗨，你家在{guess.city}吗？
      - ~ 你好，你真的住在{guess.city}吗？
    replies:
      - 是的，我住在{my.city}。
      - 没错，我是{my.city}人。
      - 对，我在{my.city}住了好多年。
      - 是啊，我在{my.city}有一间小房子。
      - ~ 没错，我家就在{my.city}。
    denials:
      - 不，我住在{my.city}。
      - 不是，我是{my.city}人，不是{denied.city}人。
      - 我不住在{denied.city}，我住在{my.city}。
      - 不对，我家在{my.region}的{my.city}。
      - ~ 不对，我家在{my.city}，不在{denied.city}。
    reactions: *place
  your_hobby:
    weight: 6
    prompts:
      - 你有空的时候喜欢做什么？
      - 你有什么<爱好|兴趣>吗？
      - 你最大的<爱好|兴趣>是什么？
      - 说说你平时都玩些什么吧。
      - 你周末一般怎么过？
      - ~ 说说你最大的<爱好|兴趣>吧。
    replies: &my_hobby
      - 我<很|非常|特别>喜欢{my.interest}和{my.other_interest}。
      - 我的空闲时间都花在{my.interest}上了。
      - 我最喜欢的{my.category}是{my.interest}。
      - 我迷上{my.interest}好多年了。
      - 我<喜欢|热爱>{my.interest}，它能让我放松。
      - ~ 我的周末都花在{my.interest}和{my.other_interest}上了。
    reactions: &fun
      - 听起来很有意思。
      - 这个爱好真不错。
      - 那挺好的。
  trade_hobbies:
    weight: 5
    prompts:
      - 我<喜欢|热爱>{my.interest}。你有什么爱好？
      - 我的<爱好|兴趣>是{my.interest}。你的呢？
      - 我对{my.interest}很着迷。你喜欢什么？
      - 我最喜欢的{my.category}是{my.interest}。你平时玩什么？
      - ~ 我<非常|特别>喜欢{my.interest}。你有什么兴趣吗？
    replies: *my_hobby
    reactions: *fun
  check_your_hobby:
    weight: 6
    prompts:
      - 你喜欢{guess.interest}吗？
      - 你是不是对{guess.interest}很着迷？
      - 你的爱好里有{guess.interest}吗？
      - 听说你<喜欢|热爱>{guess.interest}，是真的吗？
      - ~ 你真的<喜欢|热爱>{guess.interest}吗？
    replies:
      - 是的，我<很|非常|特别>喜欢{my.interest}。
      - 对，{my.interest}是我最喜欢的{my.category}。
      - 是啊，我喜欢{my.interest}，也喜欢{my.other_interest}。
      - 没错，我对{my.interest}从来不会腻。
      - ~ 没错，我对{my.interest}很着迷。
    denials:
      - 不，我一点也不喜欢{denied.interest}。
      - 不，我<讨厌|厌烦>{denied.interest}，但我喜欢{my.interest}。
      - 不，{denied.interest}不适合我。我更喜欢{my.interest}。
      - 没有，我对{denied.interest}没兴趣。
      - ~ 不，我不喜欢{denied.interest}。我更喜欢{my.interest}。
    reactions: &noted
      - 我明白了。
      - 原来是这样。
      - 我记住了。
  your_gender:
    weight: 3
    prompts:
      - 可以问一下你的性别吗？
      - 你是个什么样的人？
      - 你会怎么形容自己？
      - 请用一句话形容一下你自己。
      - ~ 能向我形容一下你自己吗？
    replies:
      - 我是个<安静|文静>的{my.person}，生活很简单。
      - 我只是一个<普通|平凡>的{my.person}。
      - 我是{my.person}，每天都很<快乐|开心>。
      - 朋友们都说我是个<友好|友善>的{my.person}。
      - ~ 我觉得我是个<快乐|开心>的{my.person}。
    reactions: *noted
  check_your_gender:
    weight: 3
    prompts:
      - 冒昧问一下，你是{guess.person}吗？
      - 你应该是个{guess.person}吧？
      - 我觉得你是{guess.person}，对不对？
      - 听这语气，你是个{guess.person}吧？
      - ~ 你真的是{guess.person}吗？
    replies:
      - 是的，我是{my.person}。
      - 没错，我是个{my.person}。
      - 对呀，我就是{my.person}。
      - 猜对了，我确实是{my.person}。
      - ~ 是啊，我确实是个{my.person}。
    denials:
      - 不，我是{my.person}。
      - 不对，我是{my.person}，不是{denied.person}。
      - 才不是呢，我是个{my.person}。
      - 猜错了，我其实是{my.person}。
      - ~ 我不是{denied.person}，我是{my.person}。
    reactions: *noted
  introduce_yourself:
    weight: 4
    position: first
    prompts:
      - 你好，请简单说说你自己吧。
      - 嗨，愿意做个自我介绍吗？
      - 你好呀，请问你是哪位？
      - 我们好像没见过，你是谁呀？
      - ~ 你好呀，请介绍一下自己吧。
    replies:
      - 我是来自{my.city}的{my.person}，<喜欢|热爱>{my.interest}。
      - 你好，我是个{my.person}，住在{my.city}。
      - 嗨，我住在{my.city}，平时喜欢{my.interest}。
      - 我是一个<喜欢|热爱>{my.interest}的{my.person}。
      - ~ 嗨，我是一个来自{my.city}的{my.person}。
    reactions:
      - 很高兴认识你。
      - 认识你真好。
      - 幸会幸会。

  # Replies that need only the last turn.
  greeting:
    weight: 9
    position: first
    subject: mood
    prompts:
      - <你好|嗨>，今天过得怎么样？
      - <早上|晚上>好，最近还顺利吗？
      - <你好|嗨>，这几天还好吗？
      - 好久不见，最近怎么样？
      - ~ <早上|晚上>好，今天还好吗？
    replies:
      - 我很好，谢谢关心。
      - 挺好的，今天过得很<安静|平静>。
      - 还不错，就是有点忙。
      - 一切都好，见到你真<高兴|开心>。
      - ~ 我挺好的，谢谢你。
    reactions:
      - 听你这么说真<高兴|开心>。
      - 那就好。
      - 那挺好的。
  good_weather:
    weight: 2
    subject: weather
    prompts:
      - 今天外面真<暖和|温暖>。
      - 这里早上的天气特别<好|晴朗>。
      - 多么<温暖|晴朗>的一天啊！
      - 这里终于出太阳了。
      - ~ 今天这里的天气真<暖和|晴朗>。
    replies:
      - 那你应该出门晒晒太阳。
      - 这种天气正适合散步。
      - 真<幸运|走运>，快打开窗户透透气。
      - 那就去公园吃午饭吧。
      - ~ 那你应该去公园散步。
    reactions: *advised
  bad_weather:
    weight: 2
    subject: weather
    prompts:
      - 今天外面<真冷|很寒冷>。
      - 这里早上的天气太<糟糕|差劲>了。
      - 今天真是又湿又冷啊！
      - 这里的雨一直下个不停。
      - ~ 这里的天气又湿又冷。
    replies:
      - 那你就待在屋里，注意保暖。
      - 出门记得穿件厚<外套|大衣>。
      - 这种天气最适合喝杯热<茶|咖啡>。
      - 真可怜，快关上窗户盖条毯子。
      - ~ 那就待在屋里喝杯热<茶|咖啡>吧。
    reactions: *advised
  good_news:
    weight: 3
    subject: mood
    prompts:
      - 我今天通过了<考试|测验>，太<高兴|开心>了！
      - 有个好消息，我找到新工作了。
      - 我们队这周赢了一个大奖。
      - 心情真好，我刚涨了工资。
      - ~ 有个好消息，我通过<考试|测验>了。
    replies:
      - <恭喜|祝贺>你，真是个好消息！
      - 干得漂亮，真替你<高兴|开心>。
      - 太棒了，你应该好好庆祝一下。
      - <恭喜|祝贺>你，这是你努力的结果。
      - ~ <恭喜|祝贺>你，我真替你<高兴|开心>。
    reactions: *thanks
  bad_news:
    weight: 3
    subject: mood
    prompts:
      - 我今天<考试|测验>没及格，好<难过|伤心>。
      - 有个坏消息，我把工作丢了。
      - 我的<汽车|手机>这周又坏了。
      - 心情很<糟糕|差劲>，我的钱包丢了。
      - ~ 有个坏消息，我<考试|测验>没及格。
    replies:
      - 哎呀，这个消息太<糟糕|差劲>了。
      - 真遗憾，希望一切快点好起来。
      - 别<难过|伤心>，明天又是新的一天。
      - 真倒霉，需要帮忙就告诉我。
      - ~ 哎呀，听到这个消息真遗憾。
    reactions: *thanks
  tired:
    weight: 2
    subject: mood
    prompts:
      - 今天下班以后我特别<累|疲倦>。
      - 我昨天一晚上都没睡着。
      - 忙了一个星期，我好<累|困>。
      - 加班到很晚，我眼睛都睁不开了。
      - ~ 我昨天加班到很晚，好<累|困>。
    replies:
      - 你今晚应该早点睡觉。
      - 那就先睡一会儿，会好很多。
      - 好好休息吧，你太需要了。
      - 喝杯浓<茶|咖啡>也许能提提神。
      - ~ 你需要休息，早点睡觉吧。
    reactions: *advised
  hungry:
    weight: 3
    prompts:
      - 我饿了，<午饭|晚饭>吃什么好？
      - 我一整天都没吃东西。
      - 我想不好<午饭|晚饭>该吃什么。
      - 到饭点了，我肚子好饿。
      - ~ 我好饿，该吃<午饭|晚饭>了。
    replies:
      - 来一大碗<面条|馄饨|米饭>怎么样？
      - 你可以煮点<面条|饺子>，又快又<简单|容易>。
      - 先吃点<水果|面包>，再好好吃顿饭。
      - 点一份<饺子|炒饭>吧，这种食物总不会错。
      - ~ 你可以点一大份<饺子|炒饭>。
    reactions: *advised
  movie:
    weight: 3
    prompts:
      - 你最近看过什么好<电影|影片>吗？
      - 今晚我该看哪部<电影|影片>？
      - 能推荐一部好看的<电影|影片>吗？
      - 我想看<电影|影片>，可是看哪部好呢？
      - ~ 能推荐一部今晚看的<电影|影片>吗？
    replies:
      - 上周我看了一部很<有趣|好笑>的<电影|影片>，推荐给你。
      - 新上映的那部<喜剧|动画片>非常<精彩|出色>。
      - 看那部讲<小狗|小猫>的老<电影|影片>吧，很<有趣|好笑>。
      - 这周影院有一部不错的<喜剧|动画片>。
      - ~ 去影院看那部新<喜剧|动画片>吧。
    reactions: &tipped
      - 谢谢，我去找找看。
      - 听起来不错。
      - 多谢推荐。
  book:
    weight: 2
    prompts:
      - 你最近读过什么好<书|小说>吗？
      - 我接下来该读哪本<书|小说>？
      - 能推荐一本好看的<书|小说>吗？
      - 我想读<书|小说>，可是读哪本好呢？
      - ~ 能推荐一本<书|小说>给我读吗？
    replies:
      - 我刚读完一本写大海的<书|小说>，篇幅很<长|短>。
      - 图书馆新到的侦探小说非常<精彩|出色>。
      - 读那本讲国王的旧<书|小说>吧，很<有趣|好笑>。
      - 图书馆有一本写月亮的好<书|小说>。
      - ~ 试试那本写大海的新<书|小说>吧。
    reactions: *tipped
  pet:
    weight: 3
    prompts:
      - 我刚养了一只<狗|猫|小狗|小猫>。
      - 我的<狗|猫|小狗|小猫>整天在床上睡觉。
      - 家里来了新宠物，是一只<狗|猫|小狗|小猫>。
      - 我的<狗|猫|小狗|小猫>早上把鞋咬坏了。
      - ~ 我养的<狗|猫|小狗|小猫>整天睡觉。
    replies:
      - 好<可爱|乖巧>，快发张宠物的照片给我。
      - 听起来是只很<有趣|好笑>的动物。
      - 家里有宠物，生活就不会无聊。
      - 多<可爱|乖巧>的动物啊，替我抱抱它。
      - ~ 好<可爱|乖巧>，替我抱抱你的宠物。
    reactions:
      - 它总能把我逗笑。
      - 它是我最好的朋友。
      - 它可让我忙坏了。
  farewell:
    weight: 12
    position: last
    prompts:
      - 我得走了，<再见|拜拜>！
      - 时间不早了，我先走啦。
      - 和你聊天很愉快，回头见。
      - 我要回去工作了，<再见|拜拜>。
      - ~ 不早了，我得走啦，<再见|拜拜>。
    replies:
      - <再见|拜拜>，和你聊天真愉快。
      - 多保重，我们改天再聊。
      - 回头见，祝你今天过得<开心|快乐>。
      - 下次见，谢谢你陪我聊天。
      - ~ <再见|拜拜>，多保重，下次再聊。
    reactions: []

# Many labels are in Traditional characters, as in the real ConceptNet.
conceptnet:
  - relation: Synonym
    weight: 2.0
    pairs: [zh/電影 zh/影片, zh/男孩 zh/男生, zh/女孩 zh/女生, zh/高興 zh/開心, zh/开心 zh/快乐,
      zh/難過 zh/傷心, zh/糟糕 zh/差劲, zh/暖和 zh/溫暖, zh/累 zh/疲倦, zh/考試 zh/測驗,
      zh/旅行 zh/旅遊, zh/爱好 zh/兴趣, zh/假期 zh/假日, zh/聰明 zh/機靈, zh/安静 zh/文静,
      zh/简单 zh/容易, zh/有趣 zh/好笑, zh/美麗 zh/漂亮, zh/喜歡 zh/熱愛, zh/讨厌 zh/厌烦,
      zh/友好 zh/友善, zh/普通 zh/平凡, zh/恭喜 zh/祝贺, zh/精彩 zh/出色, zh/再見 zh/拜拜,
      zh/外套 zh/大衣]
  - relation: IsA
    weight: 2.0
    pairs: [zh/小說/n zh/書/n, zh/喜劇 zh/電影, zh/动画片 zh/电影, zh/小狗 zh/狗, zh/小貓 zh/貓,
      zh/狗 zh/寵物, zh/貓 zh/寵物, zh/狗 zh/动物, zh/猫 zh/动物, zh/麵條 zh/食物, zh/饺子 zh/食物,
      zh/米饭 zh/食物, zh/明信片 zh/信, zh/男生 zh/人, zh/女生 zh/人]
  - relation: Antonym
    weight: 2.0
    pairs: [zh/男生 zh/女生, zh/男孩 zh/女孩, zh/男生 zh/女孩, zh/男孩 zh/女生, zh/先生 zh/女士,
      zh/高興/a zh/難過/a, zh/开心 zh/伤心, zh/大 zh/小, zh/溫暖 zh/寒冷, zh/熱 zh/冷, zh/好 zh/壞,
      zh/喜歡 zh/討厭, zh/热爱 zh/厌烦, zh/精彩 zh/糟糕, zh/早 zh/晚, zh/新 zh/舊, zh/长 zh/短,
      zh/對 zh/錯, zh/屋里 zh/外面, zh/早上 zh/晚上, zh/幸運 zh/倒霉, zh/有趣 zh/無聊]
  # What a reader has to leave out: noise, another relation and other languages.
  - relation: Antonym
    weight: 0.1
    pairs: [zh/狗 zh/票, zh/茶 zh/圖書館]
  - relation: RelatedTo
    weight: 2.0
    pairs: [zh/茶 zh/咖啡, zh/狗 zh/貓, zh/網球 zh/籃球]
  - relation: Synonym
    weight: 2.0
    pairs: [en/cat zh/貓, ja/映画 ja/シネマ]
  - relation: Antonym
    weight: 2.0
    pairs: [en/hot en/cold, ja/上 ja/下]
