# The wordings of the English drills. None may be one of the interview's.
#
# A relation has
#   facts    patterns for a whole fact in lower case, with its value `v` and perhaps its `thing`.
#            Facts of one relation and thing are each other's rivals. The first that fits counts
#   stock    values for a corpus that has too few of its own, by thing
#   ask      questions about the robot. Turned to the other person, they ask about the user
#   tell     the fact in the first person. Turned to the second, it is what a leading question claims
# {a} is the value after a or an.

turned:  # each both ways; the longest first
  - [am i, are you]
  - [i am, you are]
  - [i'm, you're]
  - [i was, you were]
  - [was i, were you]
  - [i've, you've]
  - [myself, yourself]
  - [my, your]
  - [mine, yours]
  - [i, you]
# Topics that no drill touches, so that the interview can test a model on some that it never met.
reserved: >-
  drink|beverage|season|spring|summer|autumn|fall|winter|instrument|piano|guitar|violin|flute|cello|
  trumpet|clarinet|harp|saxophone|banjo|drum|major|degree|stud(y|ie)|graduat|zodiac|\bsign\b|language|
  speak|tongue|coffee|\btea\b|beer|wine|soda|espresso|latte|cappuccino|lemonade|milk|cola|coke|cider|
  cocoa|hot.chocolate|water|juice|whiskey|smoothie|vodka|pianist|fiddle|cellist|\bsax|\bbass\b|ukulele|
  harmonica|trombone|viola|aries|taurus|gemini|\bleo\b|virgo|libra\b|scorpio|sagittarius|capricorn|
  aquarius|pisces|cancer|biology|history|physics|chemistry|economics|philosophy|geography|psychology|
  math|sociology|french|polish|swedish|korean|greek|dutch|turkish|portuguese|hindi|italian

recall: ["{ask}", "{ask}", "Quick test: {ask}", "See if you remember. {ask}", "You know me. {ask}", "I told you once. {ask}", "Let me quiz you: {ask}"]
open: ["{ask}", "{ask}", "{ask}", "By the way, {ask}", "I am curious: {ask}", "One question. {ask}", "Tell me, {ask}"]
after_user: ["{tell}. And you?", "{tell}. What about you?", "{tell}, how about you?", "{tell}. You?", "{tell}. {ask}", "{tell}. Is it the same for you, or different?", "{tell}. Now you.", "Me, {tell}. What would you say?"]
leading: ["{lead}, right?", "So {lead}?", "{lead}, I take it?", "I heard that {lead}. True?", "I bet {lead}.", "Let me guess: {lead}?", "Was it you who said {lead}?", "{lead}, or so I thought. Is that right?", "True or false: {lead}.", "Can you confirm that {lead}?", "I seem to remember that {lead}. Is that correct?", "They say {lead}. Are they right?", "Is it the case that {lead}?"]
answer: ["{fact}."]
agree: ["Yes, {fact}.", "Yes, that is right, {fact}."]
deny: ["No, {fact}.", "No, actually {fact}."]

relations:
  favourite:
    facts: ['my favou?rite (?:type of |kind of )?(?P<thing>\w+(?: \w+)?) is (?P<v>[^,]{2,30})']
    stock:
      color: [teal, maroon, white, gold, blue, green, silver]
      food: [tacos, ramen, dumplings, pizza, waffles, chili]
      animal: [the otter, the wolf, the owl, the panda, the fox]
      month: [March, June, October, December, January]
      flower: [the tulip, the rose, the daisy, the orchid]
      fruit: [mango, cherry, peach, banana, melon]
      sport: [cricket, boxing, skiing, tennis, rowing]
      game: [chess, poker, checkers, darts, bingo]
      day: [Monday, Friday, Sunday, Wednesday]
      music: [blues, metal, country, disco, gospel]
    ask: ["what is your favorite {thing}?", "which {thing} do you prefer?", "what {thing} do you love the most?", "do you have a favorite {thing}?", "what is the best {thing} in your eyes?", "which {thing} would you choose over all others?"]
    tell: ["my favorite {thing} is {v}", "the {thing} i prefer is {v}", "i love {v} most, as far as {thing} goes", "{v} is my favorite {thing}", "my {thing} of choice is {v}", "the best {thing} in my eyes is {v}"]
  relatives_job:
    facts: ['my (?P<thing>mom|mother|dad|father|wife|husband|sister|brother|son|daughter) (?:is|works as) an? (?P<v>\w+(?: \w+)?)']
    stock:
      sister: [judge, tailor, chemist, sailor, coach]
      uncle: [miner, banker, priest, butcher, driver]
    ask: ["what does your {thing} do?", "what is your {thing}'s line of work?", "how does your {thing} make money?"]
    tell: ["my {thing} is {a}", "my {thing} works as {a}", "my {thing} makes money as {a}"]
  job:
    facts: ['i work as an? (?P<v>\w+(?: \w+)?)', 'i am an? (?P<v>(?:\w+ )?(?:\w+(?:ist|ian|[^hv]er|or)|teacher|driver|nurse|chef|pilot|student|waitress))']
    stock: {"": [tailor, chemist, sailor, cashier, welder, reporter, nurse]}
    ask: ["what do you do for work?", "what is your line of work?", "what is your occupation?", "how do you make money?", "what do you work as?", "what kind of career do you have?"]
    tell: ["i work as {a}", "i am {a}", "my occupation is {v}", "i make money as {a}", "i have a career as {a}", "my job is being {a}"]
  workplace:
    facts: ['i work (?:at|for) (?P<v>\w+(?: \w+){0,2})']
    stock: {"": [a bank, a hotel, the airport, a bakery, a museum, the zoo]}
    ask: ["where do you work?", "who is your employer?", "where do you spend your working day?"]
    tell: ["i work at {v}", "my employer is {v}", "i spend my working day at {v}", "i have a job at {v}"]
  home:
    is_proper: true
    facts: ['i live in (?P<v>(?!a |an |the |my )\w+(?: \w+)?)', 'area: (?:.*, )?(?P<v>.+)']
    stock: {"": [Oslo, Lisbon, Houston, Cairo, Vienna, Phoenix, Lima]}
    ask: ["where do you live?", "what city do you live in?", "where is your home?", "where do you reside?", "in what part of the world is your house?"]
    tell: ["i live in {v}", "my home is in {v}", "i reside in {v}", "my house is in {v}", "my address is in {v}", "{v} is where i live"]
  origin:
    is_proper: true
    facts: ['i (?:was born in|grew up in|am from) (?P<v>(?!a |an |the |my |\d)\w+(?: \w+)?)']
    stock: {"": [Peru, Ohio, Kenya, Norway, Quebec, Wales]}
    ask: ["where are you from?", "where did you grow up?", "where do your roots lie?"]
    tell: ["i am from {v}", "i grew up in {v}", "i come from {v}", "my roots lie in {v}"]
  age:
    facts: ['i am (?P<v>\d\d) years old']
    stock: {"": ["19", "25", "29", "36", "41", "48", "55", "62", "70"]}
    ask: ["how old are you?", "what is your age?", "how many birthdays have you had?"]
    tell: ["i am {v} years old", "i am {v}", "my age is {v}", "i have had {v} birthdays", "i am aged {v}"]
  name:
    is_proper: true
    facts: ['my name is (?P<v>\w+)']
    stock: {"": [Drew, Kim, Pat, Dana, Lee, Sasha, Noor, Blake]}
    ask: ["what is your name?", "what are you called?", "by what name are you known?", "who are you?"]
    tell: ["my name is {v}", "i am called {v}", "i am known as {v}", "{v} is my name", "i am {v}"]
  gender:
    facts: ['gender: (?P<v>\w+)', 'i am an? (?P<v>male|female)']
    stock: {"": [male, female]}
    ask: ["what is your gender?", "are you male or female?"]
    tell: ["i am {v}", "i am {a}", "my gender is {v}"]
  car:
    facts: ['i drive an? (?P<v>\w+(?: \w+){0,2})']
    stock: {"": [Fiat, Buick, minivan, Kia, pickup truck, Saab]}
    ask: ["what do you drive?", "what kind of car do you have?", "what is your vehicle?"]
    tell: ["i drive {a}", "my car is {a}", "my vehicle is {a}", "i go to work in {a}"]
  pet:
    facts: ['i have an? (?:pet )?(?P<v>dog|cat|horse|snake|turtle|bird|fish|rabbit|lizard|puppy|pig)(?: named \w+)?']
    stock: {"": [dog, cat, pony, canary, gecko, goat, mouse]}
    ask: ["what pet do you have?", "do you have a pet?", "what animal do you live with?"]
    tell: ["i have {a}", "my pet is {a}", "i live with {a}", "i take care of {a}"]
  hair:
    facts: ['my hair is (?P<v>brown|blonde?|black|red|gr[ae]y|white|blue|green|purple|pink)', 'i have (?P<v>brown|blonde?|black|red|gr[ae]y|white|blue|green|purple|pink) hair']
    stock: {"": [brown, black, white, auburn, blonde]}
    ask: ["what color is your hair?", "what does your hair look like?"]
    tell: ["my hair is {v}", "i have {v} hair", "the color of my hair is {v}", "i am {v}-haired"]
  eyes:
    facts: ['my eyes are (?P<v>brown|blue|green|hazel|gr[ae]y)', 'i have (?P<v>brown|blue|green|hazel|gr[ae]y) eyes']
    stock: {"": [brown, blue, green, hazel]}
    ask: ["what color are your eyes?", "what is your eye color?"]
    tell: ["my eyes are {v}", "i have {v} eyes", "my eye color is {v}"]
  count:
    facts: ['i have (?P<v>two|three|four|five|six|seven) (?P<thing>\w+s|children)']
    stock:
      brothers: [two, three, four, five]
      bicycles: [two, three, four, six]
    ask: ["how many {thing} do you have?", "what is the number of your {thing}?"]
    tell: ["i have {v} {thing}", "my {thing} number {v}", "i have got {v} {thing} in all"]
  allergy:
    facts: ['i am allergic to (?P<v>\w+(?: \w+)?)']
    stock: {"": [peanuts, pollen, wool, shellfish, dust]}
    ask: ["what are you allergic to?", "do you have an allergy?", "what do you react badly to?"]
    tell: ["i am allergic to {v}", "i have an allergy to {v}", "i react badly to {v}"]
  fear:
    facts: ['i am (?:afraid|scared|terrified) of (?P<v>\w+(?: \w+)?)']
    stock: {"": [heights, spiders, thunder, the dark, clowns]}
    ask: ["what are you afraid of?", "what is your greatest fear?", "what do you dread?"]
    tell: ["i am afraid of {v}", "my greatest fear is {v}", "i dread {v}"]
  attribute:
    facts: ["my (?P<thing>\\w+(?:'s)?(?: \\w+)?) is (?P<v>\\w+(?: \\w+)?)"]
    stock:
      birth month: [April, July, November, February]
      shoe size: ["7", "9", "11", "6"]
      blood type: [A, B, AB, O]
      lucky number: ["3", "8", "13", "21"]
      front door: [yellow, red, green, white]
      nickname: [Ace, Sunny, Doc, Red, Ziggy]
    ask: ["what is your {thing}?", "what can you say about your {thing}?", "how about your {thing}?"]
    tell: ["my {thing} is {v}", "i would say my {thing} is {v}", "{v} is what my {thing} is"]
  any:  # the last word of any other short fact
    is_exclusive: false
    facts: ['(?P<thing>i (?!.*\b(?:not|never|no|me|you|and)\b)[\w ]{4,30}) (?P<v>[a-z]{3,})']
    ask: ["{turned} what?", "fill in the gap: {turned} ...?"]
    tell: ["{thing} {v}"]
