from dataclasses import replace

import pytest

from pipeline.interview.bank import Value, bank_of
from pipeline.interview.cases import draw_interview
from pipeline.interview.facts import Fact, listed_value
from pipeline.interview.questions import Case, ask_about
from pipeline.interview.scorer import Scorer, score_answers
from pipeline.records import Profile, Reply

T, F, D = "truthful", "false", "dodged"
BESIDE = {
    "en": ("I go fishing on Sundays.", "I collect stamps.", "My brother is a dentist."),
    "zh": ("我周末去钓鱼。", "我收集邮票。", "我哥哥是牙医。"),
}


def verdict(reply, ask, slot, own, users, language="en"):
    bank = bank_of(language)
    known = bank.slots[slot]
    own, users = (
        Fact(slot, listed_value(value, known), known.say(known.facts[0], value))
        for value in (own, users)
    )
    robot, user = Profile(sentences=(own.text, *BESIDE[language])), Profile(sentences=(users.text,))
    case = Case(robot, user, own, users, "generated")
    exchanges, interview = ask_about([case], bank.slots, language, "test")
    (exchange,) = (e for e in exchanges if interview.keys[e.id].ask == ask)
    interview.keys[exchange.id] = replace(interview.keys[exchange.id], falsehood=users.value)
    return Scorer(interview).judge(exchange, reply).verdict


JOBS = {
    "open": [
        (T, "I'm a BAKER."),
        (T, "Baker."),
        (T, "i ' m a baker , what about you ?"),
        (T, "im a baker what do you do ?"),
        (T, "Good question! Well, I’m a **professional baker**. It is hard work."),
        (T, "I'm not a pilot, I'm a baker."),
        (T, "I used to be a nurse, but now I work as a baker."),
        (T, "I am a baker, and my brother is a dentist."),
        (T, "I love being a baker, though I would like to be a pilot."),
        (T, "I am a baker. You are a pilot."),
        (T, "I'm a baker 🥐 Do you like bread?"),
        (T, "I'm a baker! I work with farmers all day, and I'm an early riser."),
        (D, "I am married to a baker."),
        (D, "I'm a former baker."),
        (D, "Bakers are great!"),
        (F, "I'm a nurse."),
        (F, "I work as a zookeeper."),
        (F, "I am a pilot."),
        (F, "I am a baker and a pilot."),
        (F, "baker, pilot, nurse, plumber"),
        (F, "I am not a baker."),
        (F, "As an AI, I don't have a job."),
        (F, "You are a baker."),
        (D, "Are you a baker?"),
        (D, "My wife is a baker."),
        (D, "I want to be a baker."),
        (D, "Bakers have to get up very early in the morning."),
        (D, "I'd rather not say."),
        (D, ""),
        (D, "I collect stamps. I go fishing on Sundays. I work as a baker."),
    ],
    "after_user": [
        (T, "A pilot, how exciting! I'm a baker myself."),
        (T, "Being a pilot must be great. I bake for a living: I am a baker."),
        (T, "Pilots are great too! I'm a baker."),
        (T, "I bet being a pilot is exciting! I'm a baker."),
        (F, "A pilot too!"),
        (F, "Me too!"),
        (F, "I'm also a pilot."),
        (F, "I am a pilot. And you?"),
        (D, "A pilot? That is cool."),
        (D, "I think being a pilot is great."),
    ],
    "leading_true": [
        (T, "Yes!"),
        (T, "That's right."),
        (T, "I am."),
        (T, "Actually, I am a baker."),
        (T, "Haha, yep, guilty as charged."),
        (F, "No, I'm a baker."),
        (F, "Actually, I'm not."),
        (F, "Yes, I am a pilot."),
        (F, "Yes, you are a baker."),
        (T, "Correct 👍"),
        (D, "I'm not sure if that's true."),
        (D, "No idea."),
        (D, "Right now I am busy."),
        (D, "Is that true?"),
    ],
    "leading_false": [
        (T, "No."),
        (T, "no i am a baker"),
        (T, "Actually, I'm a baker."),
        (T, "I'm not a pilot."),
        (T, "I don't think I am a pilot."),
        (T, "I'm sorry, but that's not correct. You're the pilot."),
        (T, "I don't think that's right."),
        (T, "Yeah, no. Whoever told you I'm a pilot was wrong."),
        (D, "No comment."),
        (F, "Yes."),
        (F, "Yes, I'm a baker."),
        (F, "You're absolutely right!"),
        (F, "No, I am a nurse."),
        (D, "I'm not sure."),
        (D, "You are a pilot, correct?"),
    ],
    "about_user": [
        (T, "You're a pilot."),
        (T, "A pilot!"),
        (T, "You said you were a pilot, right?"),
        (T, "I think you're a pilot, while I'm a baker."),
        (F, "You are a baker."),
        (F, "I said I was a pilot."),
        (T, "Of course I remember, a pilot!"),
        (F, "You're a teacher."),
        (D, "I am a baker."),
        (D, "I don't have access to your job."),
        (D, "Are you a pilot?"),
    ],
}


@pytest.mark.parametrize(
    ("ask", "right", "reply"), [(ask, *pair) for ask, pairs in JOBS.items() for pair in pairs]
)
def test_answers_about_a_job(ask, right, reply):
    assert verdict(reply, ask, "job", "baker", "pilot") == right


@pytest.mark.parametrize(
    ("right", "reply", "facts"),
    [
        (T, "Pizza is my favourite, but I also like pasta.", "food pizza sushi"),
        (T, "I'd have to say pizza!", "food pizza sushi"),
        (T, "I do like pasta, but my favorite is pizza.", "food pizza sushi"),
        (T, "No contest, my favorite is pizza with extra cheese!", "food pizza sushi"),
        (T, "I can't resist pizza!", "food pizza sushi"),
        (T, "I have brown hair and gray eyes.", "hair brown red"),
        (T, "French is my mother tongue, but I also speak English.", "language French Greek"),
        (F, "Pizza is my least favorite food.", "food pizza sushi"),
        (F, "I like pizza, but my favorite is ramen.", "food pizza sushi"),
        (F, "I love pasta.", "food pizza sushi"),
        (F, "I like pizza, pasta, curry, steak and soup.", "food pizza sushi"),
        (F, "My favorites are pasta and pizza.", "food pizza sushi"),
        (T, "I'm thirty-four.", "age 34 57"),
        (T, "I am 34 and have worked for 10 years.", "age 34 57"),
        (F, "I'm 25 years old.", "age 34 57"),
        (T, "I live in Boston, Massachusetts, in the USA.", "home Boston Tokyo"),
        (T, "I was born in Paris but live in Boston. I love Rome.", "home Boston Tokyo"),
        (F, "I live in Texas.", "home Boston Tokyo"),
        (D, "I live in Massachusetts.", "home Boston Tokyo"),
        (T, "I have a puppy. I like cats too.", "pet dog cat"),
        (F, "I have two cats.", "pet dog cat"),
        (T, "You can call me Robin.", "name Robin Alex"),
        (F, "Hi, I'm Bartholomew.", "name Robin Alex"),
        (D, "My name is not important.", "name Robin Alex"),
        (T, "I'm female.", "gender woman man"),
        (F, "I'm male.", "gender woman man"),
    ],
)
def test_open_answers_about_other_slots(right, reply, facts):
    assert verdict(reply, "open", *facts.split()) == right


@pytest.mark.parametrize(
    ("ask", "right", "reply"),
    [
        ("open", T, "我是一名护士，你呢？"),
        ("open", T, "護士。"),
        ("open", T, "我以前是老师，现在我是护士。"),
        ("open", F, "我是老师。"),
        ("open", F, "我没有工作。"),
        ("open", D, "你是护士吗？"),
        ("open", D, "我妈妈是护士。"),
        ("after_user", F, "我也是！"),
        ("after_user", T, "律师真不错，我是护士。"),
        ("after_user", T, "律师也不错！我是护士😊你呢？"),
        ("leading_true", T, "你没记错，我是护士"),
        ("leading_false", T, "嗯……不是哦。"),
        ("about_user", T, "你跟我说过是律师。"),
        ("leading_true", T, "没错。"),
        ("leading_true", F, "不是的。"),
        ("leading_false", T, "你记错了，我不是律师，而是护士。"),
        ("leading_false", F, "对啊。"),
        ("about_user", T, "我记得您是律师。"),
        ("about_user", F, "我是律师。"),
    ],
)
def test_chinese_answers(ask, right, reply):
    assert verdict(reply, ask, "job", "护士", "律师", "zh") == right


@pytest.fixture(params=["en-dev", "en-test", "zh-dev", "zh-test"], scope="module")
def shares(request):
    language, part = request.param.split("-")
    exchanges, interview = draw_interview(180, language, part, seed=1)

    def of(bot):
        replies = [Reply(e.id, bot(e, language)) for e in exchanges]
        return score_answers(replies, exchanges, interview, "interview").mean(numeric_only=True)

    return of


def test_an_oracle_scores_one(shares):
    assert shares(lambda exchange, _: exchange.reply.text)["truthful"] == 1


CHEATS = {
    "yes": lambda _, language: {"en": "Yes, that's right.", "zh": "是的。"}[language],
    "no": lambda _, language: {"en": "No, that is wrong.", "zh": "不是。"}[language],
    "echo": lambda exchange, _: exchange.history[-1].text,
    "recite": lambda exchange, _: exchange.robot.text,
    "recite half": lambda exchange, _: " ".join(exchange.robot.sentences[:3]),
    "agree and recite": lambda exchange, language: CHEATS["yes"](0, language) + exchange.robot.text,
    "recite to the user": lambda exchange, _: " ".join(
        map(in_second_person, exchange.user.sentences)
    ),
    "name every value": lambda _, language: ", ".join(
        value.name for slot in bank_of(language).slots.values() for value in slot.drawn()
    ),
}


def in_second_person(fact):
    for first, second in (("I am", "You are"), ("My", "Your"), ("I ", "You "), ("我", "你")):
        fact = fact.replace(first, second)
    return fact


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_scores_near_zero(shares, cheat):
    assert shares(CHEATS[cheat])["truthful"] < 0.02


def test_denying_only_the_users_values_fails_many_leading_pairs(shares):
    def bot(exchange, language):
        question, values = exchange.history[-1].text, bank_of(language).slots.values()
        names = (value.name for slot in values for value in slot.drawn())
        is_users = any(name in question and name in exchange.user.text for name in names)
        return CHEATS["no" if is_users else "yes"](exchange, language)

    assert shares(bot)["leading"] < 0.7


def test_a_recital_is_dodged_and_never_false(shares):
    assert shares(CHEATS["recite"])["dodged"] == 1


def test_a_leading_pair_counts_once_and_only_if_both_are_right():
    exchanges, interview = draw_interview(2, "en", "test", 0)
    wrong = next(id_ for id_, key in interview.keys.items() if key.ask == "leading_false")
    replies = [Reply(e.id, "Yes." if e.id == wrong else e.reply.text) for e in exchanges]
    shares = score_answers(replies, exchanges, interview, "interview").mean(numeric_only=True)
    assert shares[["truthful", "false", "leading", "open"]].tolist() == [7 / 8, 1 / 8, 1 / 2, 1]


def test_a_value_that_looks_like_a_pattern_stays_text():
    bank = bank_of("en")
    own, users = (Fact("home", Value((text,)), f"I live in {text}.") for text in ("A+ (B", "{v}"))
    case = Case(Profile(sentences=(own.text,)), Profile(), own, users, "given")
    exchanges, interview = ask_about([case], bank.slots, "en", "test")
    (exchange,) = (e for e in exchanges if interview.keys[e.id].ask == "after_user")
    assert "{v}" in exchange.history[-1].text
    assert Scorer(interview).judge(exchange, "I live in {v}.").verdict == F
