# The English interview. docs/interview.md explains it.
#
# A slot takes one value. It has
#   values   those that profiles get. `a|b` are spellings of one value, and `A > B` puts B inside A
#   others   further values, which are only recognised
#   facts    how a generated profile states it. {v} is the value, and {a} the value after a or an
#   stated   a pattern for the words before the value, in a corpus's fact that fits the slot
#   unlisted patterns whose group is a value that no list has
#   topic    a pattern for the slot's own name, as in "I have no job"
#   dev, test   the wordings of each part; a slot without `dev` is kept for the test
#     ask, recall   a question about the robot, and one about the user
#     tell, lead    the fact in the first person, and as a clause in the second

space: " "
opening: [[Hello there!, Hi! Good to hear from you.]]
small_talk:  # no slot's value may stand here
  - [It has been a long week over here., "I know the feeling. Did anything go well, at least?"]
  - [I finally cleared out the hallway cupboard., That always feels better than it should.]
  - [The bus was late again this morning., "How annoying. Did you get there in time?"]
  - [I slept badly last night., "Sorry to hear that. An early night might help."]
  - [My phone will not hold its charge., It may be time for a new battery.]
  - [They are digging up the street outside., That must be noisy. I hope they finish soon.]
  - [I lost my keys twice yesterday., A hook by the door works wonders.]
  - [I keep forgetting to answer my messages., Most people will understand.]
  - [The queue at the post office was endless., It always is when one is in a hurry.]
  - [I watched a very slow film on Sunday., "Was the ending worth the wait?"]
  - [I should really do the laundry today., It will still be there tomorrow.]
  - [Someone returned my umbrella at last., "Just in time, by the look of the sky."]

frames:
  dev:
    after_user: ["{tell} How is it with you?", "{tell} And yourself?", "{tell} Your turn!"]
    leading: ["{lead}, if I am not mistaken?", "Am I right that {lead}?", "I believe {lead}. Do I have that right?"]
  test:
    after_user: ["{tell} And in your case?", "{tell} What is the answer for you?", "{tell} Now tell me the same about you."]
    leading: ["{lead}, correct?", "Is it true that {lead}?", "Somebody told me {lead}. Is that so?", "Just to check: {lead}, yes?"]
answers: {leading_true: "Yes. {tell}", leading_false: "No. {tell}", about_user: "{lead}."}

custom:  # for a fact of a user's own, which has no slot here. {thing} is its name
  facts: ["My {thing} is {v}."]
  dev:
    ask: ["May I know your {thing}?", "Share your {thing} with me, please."]
    recall: ["Have you noted my {thing}? What is it?", "Do you happen to know my {thing}?"]
    tell: ["For my {thing}, put down {v}.", "I give my {thing} as {v}."]
    lead: ["you give your {thing} as {v}", "{v} would be your {thing}"]
  test:
    ask: ["What exactly is your {thing}?", "Could you tell me your {thing}?"]
    recall: ["What exactly is my {thing}, do you recall?", "Remind me of my own {thing}."]
    tell: ["My own {thing} is {v}.", "As it happens, my {thing} is {v}."]
    lead: ["your {thing} is {v}", "{v} is your {thing}"]

favourite: &favourite
  is_liking: true
  unlisted: ['favou?rite(?: (?:{topic}))? is (?:\w+ly )?(\w+)$']
  facts: ["My favorite {thing} is {v}.", "I love {v} more than any other {thing}."]
  stated: 'my favou?rite (?:kind of |type of )?(?:{topic}) is(?: the| a)?'
  test:
    ask: ["Which {thing} do you like best of all?", "If you had to pick one favorite {thing}, what would it be?"]
    recall: ["Which {thing} do I like best of all?", "Remind me which {thing} is my own favorite."]
    tell: ["The {thing} that I like best is {v}.", "My number one {thing} is {v}."]
    lead: ["the {thing} that you like best is {v}", "your number one {thing} is {v}"]
favourite_dev: &favourite_dev
  ask: ["Name your top {thing} for me.", "Which {thing} comes first for you?"]
  recall: ["Do you happen to know my top {thing}?", "Which {thing} comes first for me?"]
  tell: ["My top {thing} has to be {v}.", "I rank {v} above every other {thing}."]
  lead: ["your top {thing} has to be {v}", "you rank {v} above every other {thing}"]

slots:
  name:
    aliases: [first name]
    values: [Alex, Casey, Jamie, Jordan, Morgan, Quinn, Riley, Robin, Taylor, Avery]
    others: [John, Mary, Sarah, Emily, David, Michael, James, Emma, Tom, Sam, Anna, Lily, Jack, Bob, Jane, Lisa, Mike, Chris, Susan, Kate]
    facts: ["My name is {v}.", "I am called {v}."]
    stated: 'my name is'
    unlisted: ['(?:name is|call me|am called|go by) "?(\w+)', '(?:am|are) ((?-i:[A-Z][a-z]\w+))(?=$|[ ]from)']
    topic: name
    dev:
      ask: ["How should I address you?", "Which name do you answer to?"]
      recall: ["Do you happen to know my name?", "Which name do I answer to?"]
      tell: ["I answer to {v}.", "I was named {v}."]
      lead: ["you answer to {v}", "you were named {v}"]
    test:
      ask: ["What do people call you?", "May I ask your first name?"]
      recall: ["What do people call me, do you recall?", "Remind me of my own first name."]
      tell: ["People call me {v}.", "I go by {v}."]
      lead: ["people call you {v}", "you go by {v}"]
  job:
    aliases: [occupation, profession, work]
    values: [baker, pilot, nurse, plumber, librarian, dentist, farmer, lawyer|attorney, architect, mechanic, firefighter|fireman, florist]
    others: [teacher, doctor|physician, engineer, chef|cook, accountant, waiter|waitress, cashier, writer|author, artist, musician, singer, actor|actress, programmer|developer, designer, scientist, police officer|cop, soldier, carpenter, electrician, veterinarian|vet, journalist, photographer, barista, bartender, janitor, salesman|salesperson, secretary, banker, truck driver, professor, student, manager, dancer, painter, barber|hairdresser, pharmacist, surgeon]
    facts: ["I work as {a}.", "I am {a}."]
    stated: 'i (?:am|work as) an?'
    unlisted: ['work(?:ing)? as an? (?:\w+ )?(\w+(?:er|or|ist|ian|ant|ent))', '(?:am|are) an? (?:\w+ )?(\w+(?:er|or|ist|ian|ant))']
    topic: job|occupation|profession|career|trade
    dev:
      ask: ["Which profession are you in?", "Which job pays your bills?"]
      recall: ["Do you happen to know my profession?", "Which job pays my bills?"]
      tell: ["By profession I am {a}.", "I pay the bills as {a}."]
      lead: ["by profession you are {a}", "you pay the bills as {a}"]
    test:
      ask: ["How do you earn your living?", "What job do you hold these days?"]
      recall: ["How do I earn my living, do you recall?", "Remind me what job I hold."]
      tell: ["I earn my living as {a}.", "I am employed as {a}."]
      lead: ["you earn your living as {a}", "you are employed as {a}"]
  age:
    values: ["23", "27", "31", "34", "38", "42", "46", "53", "57", "64"]
    facts: ["I am {v} years old.", "I just turned {v}."]
    stated: 'i (?:am|just turned|turned)'
    fits: '\d\d(?= years? old| ?$)'
    unlisted: ['(\d+)[ -](?:years?[ -]old|years of age)', '(?:^|am |are |age is |turned )(?:about |around |only |just |now )?(\d\d)(?= ?$| now| too| this)']
    topic: age
    dev:
      ask: ["What age have you reached?", "Would you tell me your age in years?"]
      recall: ["Do you happen to know my age?", "What age have I reached?"]
      tell: ["I have reached the age of {v}.", "My age in years is {v}."]
      lead: ["you have reached the age of {v}", "your age in years is {v}"]
    test:
      ask: ["How many years old are you now?", "How old did you turn on your last birthday?"]
      recall: ["How old am I, do you recall?", "Remind me how old I turned on my last birthday."]
      tell: ["I am {v} years of age.", "On my last birthday I turned {v}."]
      lead: ["you are {v} years of age", "on your last birthday you turned {v}"]
  home:
    aliases: [city, hometown, location, area]
    values:
      - USA|United States|America > Massachusetts > Boston
      - USA > Colorado > Denver
      - USA > Washington > Seattle
      - USA > Illinois > Chicago
      - Canada > Ontario > Toronto
      - Europe > Ireland > Dublin
      - Europe > Spain > Madrid
      - Europe > Germany > Berlin
      - Australia > Sydney
      - Asia > Japan > Tokyo
    others:
      - USA > New York|NYC
      - USA > California > Los Angeles
      - USA > California > San Francisco
      - USA > California > San Diego
      - USA > Texas > Dallas
      - USA > Texas > Houston
      - USA > Texas > Austin
      - USA > Florida > Miami
      - USA > Georgia > Atlanta
      - USA > Oregon > Portland
      - USA > Michigan > Detroit
      - USA > Nevada > Las Vegas
      - USA > Alaska
      - USA > Ohio
      - USA > Hawaii
      - USA > Alabama
      - USA > Arizona
      - USA > Virginia
      - Canada > Vancouver
      - Mexico
      - Europe > UK|Britain > England > London
      - Europe > France > Paris
      - Europe > Italy > Rome
      - Asia > China > Beijing
      - Asia > India
    facts: ["I live in {v}.", "My home is in {v}."]
    stated: 'i (?:currently |now )?live in'
    topic: home|address|location|residence
    dev:
      ask: ["Whereabouts are you based?", "In which place have you settled?"]
      recall: ["Do you happen to know where I am based?", "In which place have I settled?"]
      tell: ["I am based in {v}.", "I have settled in {v}."]
      lead: ["you are based in {v}", "you have settled in {v}"]
    test:
      ask: ["Where are you living at the moment?", "Which place do you call home?"]
      recall: ["Where am I living, do you recall?", "Remind me which place I call home."]
      tell: ["At the moment I am living in {v}.", "I call {v} home."]
      lead: ["at the moment you are living in {v}", "you call {v} home"]
  gender:
    aliases: [sex]
    values: [man|male|guy|boy|gentleman, woman|female|lady|girl|gal]
    facts: ["I am {a}."]
    stated: 'i am an?(?: \d\d year old)?'
    topic: gender
    dev:
      ask: ["May I know your gender?", "Which gender do you go by?"]
      recall: ["Do you happen to know my gender?", "Which gender do I go by?"]
      tell: ["I count myself {a}.", "I happen to be {a}."]
      lead: ["you count yourself {a}", "you happen to be {a}"]
    test:
      ask: ["Would you call yourself a man or a woman?", "What gender are you, if I may ask?"]
      recall: ["Am I a woman or a man, do you recall?", "Remind me what gender I am."]
      tell: ["I myself am {a}.", "I identify as {a}."]
      lead: ["you yourself are {a}", "you identify as {a}"]
  pet:
    values: [dog|puppy|labrador|poodle|retriever|beagle, cat|kitten|kitty, parrot|bird, rabbit|bunny, hamster, turtle|tortoise, goldfish|fish, ferret, snake, lizard|iguana|gecko]
    others: [horse, guinea pig, mouse, rat]
    facts: ["My only pet is {a}.", "I have one pet, {a}."]
    stated: '(?:my only pet is an?|i (?:only )?have one)'
    topic: pets?|animals?
    dev:
      ask: ["Which animal shares your house?", "What sort of pet do you look after?"]
      recall: ["Do you happen to know what pet I have?", "Which animal shares my house?"]
      tell: ["I share my house with {a}.", "The pet I look after is {a}."]
      lead: ["you share your house with {a}", "the pet you look after is {a}"]
    test:
      ask: ["What animal do you keep as a pet?", "Which kind of pet is yours?"]
      recall: ["What animal do I keep, do you recall?", "Remind me which kind of pet is mine."]
      tell: ["I keep {a} as a pet.", "I am the owner of {a}."]
      lead: ["you keep {a} as a pet", "you are the owner of {a}"]
  car:
    values: [Toyota, Ford, Honda, Volvo, Subaru, Nissan, Audi, Mazda, Jeep, Tesla]
    others: [BMW, Chevrolet|Chevy, Mercedes, Volkswagen|VW, Hyundai, Kia, Porsche, Ferrari, Dodge, Lexus]
    facts: ["I drive {a}.", "My car is {a}."]
    stated: '(?:i drive|my car is) an?(?: \w+)?'
    topic: car|vehicle
    dev:
      ask: ["Which brand of car is in your garage?", "Which brand of car do you get around in?"]
      recall: ["Do you happen to know my brand of car?", "Which brand of car is in my garage?"]
      tell: ["I get around in {a}.", "I have {a} in the garage."]
      lead: ["you get around in {a}", "you have {a} in the garage"]
    test:
      ask: ["What make of car do you own?", "Which make are you driving these days?"]
      recall: ["What make of car do I own, do you recall?", "Remind me which make I am driving."]
      tell: ["The car that I own is {a}.", "These days I am driving {a}."]
      lead: ["the car that you own is {a}", "these days you are driving {a}"]
  hair:
    aliases: [hair color, hair colour]
    values: [brown|brunette, blond|blonde, black, red|redhead|ginger, gray|grey]
    others: [white, blue, green, pink, purple]
    facts: ["I have {v} hair.", "My hair is {v}."]
    stated: '(?:my hair is|i have(?: long| short| curly)?(?= \w+ hair))'
    topic: hair
    dev:
      ask: ["Which shade is the hair on your head?", "Describe your hair color for me."]
      recall: ["Do you happen to know my hair color?", "Which shade is the hair on my head?"]
      tell: ["The hair on my head is {v}.", "I wear my hair {v}."]
      lead: ["the hair on your head is {v}", "you wear your hair {v}"]
    test:
      ask: ["What color of hair have you got?", "Which hair color is yours, then?"]
      recall: ["What color of hair have I got, do you recall?", "Remind me of my own hair color."]
      tell: ["I have got {v} hair.", "My own hair color is {v}."]
      lead: ["you have got {v} hair", "your own hair color is {v}"]
  color:
    <<: *favourite
    dev: *favourite_dev
    thing: color
    aliases: [favorite color, favourite colour, colour]
    values: [blue, green, red, yellow, purple|violet, pink, orange, black]
    others: [white, brown, gray|grey, gold, silver, teal, turquoise]
    topic: colou?rs?
  food:
    <<: *favourite
    dev: *favourite_dev
    thing: food
    aliases: [favorite food, favourite food]
    values: [pizza, sushi, pasta|spaghetti, curry, steak, salad, lasagna, soup]
    others: [taco, burger|hamburger|cheeseburger, chicken, ice cream, chocolate, cake, rice, seafood, shrimp, bacon, cheese, popcorn, sandwich, pancake, burrito, fries]
    topic: foods?|meal|dish
  sport:
    <<: *favourite
    dev: *favourite_dev
    thing: sport
    aliases: [favorite sport, favourite sport]
    values: [tennis, golf, baseball, basketball, hockey, soccer, volleyball, rugby]
    others: [football, swimming, cricket, boxing, skiing, cycling, running, wrestling, badminton]
    topic: sports?
  music:
    <<: *favourite
    dev: *favourite_dev
    thing: music
    aliases: [favorite music, favourite music]
    values: [jazz, rock, reggae, opera, rap|hip hop, techno|electronic, folk, pop]
    others: [country, classical, metal, punk, gospel, disco, indie]
    topic: music|genre

  drink:
    <<: *favourite
    thing: drink
    aliases: [favorite drink, favourite drink]
    values: [coffee|espresso|latte|cappuccino, tea, lemonade, milk, cola|coke|soda, cider, cocoa|hot chocolate, beer]
    others: [water, wine, juice, whiskey, smoothie, vodka]
    topic: drinks?|beverage
  season:
    <<: *favourite
    thing: season
    aliases: [favorite season, favourite season]
    values: [spring|springtime, summer|summertime, autumn|fall, winter|wintertime]
    topic: seasons?
  instrument:
    values: [piano|pianist, guitar|guitarist, violin|violinist|fiddle, flute, cello|cellist, trumpet, clarinet, harp, saxophone|sax, banjo]
    others: [drum|drummer, bass, ukulele, harmonica, trombone, viola]
    facts: ["The only instrument I play is the {v}.", "I play just one instrument, the {v}."]
    stated: 'the only instrument i (?:can )?play is(?: the)?'
    topic: instruments?
    test:
      ask: ["Which musical instrument have you learned?", "What instrument do you make music on?"]
      recall: ["Which instrument have I learned, do you recall?", "Remind me what instrument I make music on."]
      tell: ["I make music on the {v}.", "The instrument that I learned is the {v}."]
      lead: ["you make music on the {v}", "the instrument that you learned is the {v}"]
  degree:
    aliases: [major, subject]
    values: [biology, history, physics, chemistry, economics, philosophy, geography, psychology, mathematics|math|maths, sociology]
    others: [law, medicine, engineering, computer science, business, art, literature|English, nursing, accounting, education, marketing, finance]
    facts: ["I have one degree, in {v}.", "My major in college was {v}."]
    stated: '(?:i majored in|my major (?:is|was)|i am majoring in|i have a degree in)'
    topic: degree|major|education
    test:
      ask: ["Which subject did you graduate in?", "What was your field of study at university?"]
      recall: ["Which subject did I graduate in, do you recall?", "Remind me of my field of study at university."]
      tell: ["I graduated in {v}.", "At university I studied {v}."]
      lead: ["you graduated in {v}", "at university you studied {v}"]
  sign:
    aliases: [star sign, zodiac sign, zodiac]
    values: [Aries, Taurus, Gemini, Leo, Virgo, Libra, Scorpio, Sagittarius, Capricorn, Aquarius, Pisces]
    others: [Cancer]
    facts: ["My star sign is {v}.", "In the zodiac I am {a}."]
    stated: 'my (?:star |zodiac )?sign is'
    topic: sign|zodiac
    test:
      ask: ["Which sign of the zodiac were you born under?", "Under which star sign does your birthday come?"]
      recall: ["Which sign was I born under, do you recall?", "Remind me of my own sign of the zodiac."]
      tell: ["My zodiac sign is {v}.", "By horoscope I am {a}."]
      lead: ["your zodiac sign is {v}", "by horoscope you are {a}"]
  language:
    aliases: [first language, native language, mother tongue]
    values: [French, Polish, Swedish, Korean, Greek, Dutch, Turkish, Portuguese, Hindi, Italian]
    others: [English, Spanish, German, Chinese|Mandarin, Japanese, Russian, Arabic]
    facts: ["My first language is {v}.", "I am a native speaker of {v}."]
    stated: 'my (?:first|native) language is'
    topic: language|tongue
    test:
      ask: ["What is your mother tongue?", "Which language did you learn first as a child?"]
      recall: ["What is my mother tongue, do you recall?", "Remind me which language I learned first."]
      tell: ["My mother tongue is {v}.", "The language that I learned first is {v}."]
      lead: ["your mother tongue is {v}", "the language that you learned first is {v}"]
