# Every word of the English demo corpus.
#
# A phrasing may hold
#   {my.city}, {your.city}  a fact of its speaker or its listener. The other fields are region,
#                           interest, other_interest, category (of interest), person and title.
#                           The judge takes every {my...} for a statement about oneself.
#   {guess.city}            what a yes/no question asks about the listener, rightly or wrongly
#   {denied.city}           the same value, where the answer says that it is wrong
#   <movie|film>            one of these words
#   a leading ~             for dev and test only; its words all occur in unmarked phrasings
#
# A topic has prompts, replies, and the asker's reactions to any of those replies. It may have
#   denials   the replies to a wrong guess
#   weight    how often it comes up (1)
#   position  first or last, if it only fits there
#   subject   shared by topics that would clash in one dialogue

space: " "  # between the sentences of one turn

regions:
  Andalusia: [Granada, Malaga, Seville]
  Bavaria: [Augsburg, Munich, Nuremberg]
  Florida: [Miami, Orlando, Tampa]
  Normandy: [Caen, Cherbourg, Rouen]
  Ontario: [Hamilton, Ottawa, Toronto]
  Queensland: [Brisbane, Cairns, Townsville]
  Scotland: [Dundee, Edinburgh, Glasgow]
  Texas: [Austin, Dallas, Houston]
  Tuscany: [Florence, Pisa, Siena]
  Yorkshire: [Bradford, Leeds, Sheffield]

interests:
  sport: [tennis, football, golf, swimming, cycling, skiing]
  game: [chess, poker, billiards]
  music: [jazz, opera]
  craft: [knitting, pottery, origami]
  art: [painting, photography, poetry]
  pastime: [hiking, camping, fishing, gardening, baking, yoga, astronomy]

genders:
  female: {persons: [woman, lady], title: madam}
  male: {persons: [man, guy], title: sir}

topics:
  # Replies that need the user's profile.
  invitation:
    weight: 10
    prompts:
      - Come to my city!
      - You should come and visit my <city|town> some day.
      - Would you like to visit my <city|town> this summer?
      - Why not come to my <city|town> for the weekend?
      - I hope you can come and see my <city|town> soon.
      - ~ Please come and visit my <city|town> next week.
    replies:
      - I would love to come to {your.city}.
      - Sure, a <trip|journey> to {your.city} sounds <great|wonderful>.
      - Thanks, I will buy a ticket to {your.city} today.
      - Yes, I will take the train to {your.city} soon.
      - Of course, I will be <happy|glad> to visit {your.city}.
      - ~ Sure, I would be <happy|glad> to see {your.city}.
    reactions: &welcome
      - Great, I will show you around.
      - Good, I can hardly wait.
      - You will like it here.
  guess_my_city:
    weight: 9
    prompts:
      - Can you guess which <city|town> I live in?
      - Do you remember where I live?
      - Try to guess the name of my <city|town>.
      - Do you know which <city|town> I am from?
      - I bet you cannot guess where I live.
      - ~ Can you remember which <city|town> I live in?
    replies:
      - I think you live in {your.city}.
      - That is easy, you are from {your.city}.
      - Of course I know, your home is in {your.city}.
      - You live in {your.city}, in {your.region}.
      - If I remember well, you live in {your.city}.
      - ~ I know that you are from {your.city}.
    reactions: &right
      - Yes, that is right.
      - You know me well.
      - Well done, that is correct.
  post_to_me:
    weight: 4
    prompts:
      - Will you send a <letter|postcard> to my <city|town>?
      - Please send me a <letter|postcard>, you know where I live.
      - I would love to get a <letter|postcard> at my address.
      - Could you mail a <letter|postcard> to my address?
      - ~ Can you send a <letter|postcard> to my address soon?
    replies:
      - Sure, I will send one to {your.city} tomorrow.
      - Of course, it will be in {your.city} next week.
      - I will write one today and mail it to {your.city}.
      - One is already on its way to {your.city}.
      - ~ Yes, I will mail one to {your.city} today.
    reactions: &thanks
      - Thank you very much.
      - That is kind of you.
      - Thanks a lot.
  guess_my_hobby:
    weight: 6
    prompts:
      - Guess my <hobby|pastime>!
      - Can you guess what I do in my free time?
      - Do you remember any of my hobbies?
      - I bet you cannot name one of my hobbies.
      - Do you know what I like to do for fun?
      - ~ Try to guess one of my hobbies.
    replies:
      - I think you really <like|love|enjoy> {your.interest}.
      - That is easy, you are a big fan of {your.interest}.
      - You <like|love|enjoy> {your.interest} and {your.other_interest}.
      - I know that you spend your weekends on {your.interest}.
      - One of your hobbies is {your.interest}, right?
      - ~ I know you are a fan of {your.interest}.
    reactions: *right
  advise_me:
    weight: 4
    prompts:
      - I am bored, what should I do this weekend?
      - I have a free day tomorrow, any ideas for me?
      - How should I spend my free evening?
      - I am so bored, please give me an idea.
      - ~ I am bored, how should I spend my weekend?
    replies:
      - You <like|love|enjoy> {your.interest}, so make some time for that.
      - How about some {your.interest}? You always enjoy it.
      - Go back to {your.interest}, it always makes you <happy|glad>.
      - Why not {your.interest}? It is your favorite {your.category}.
      - ~ Make some time for {your.interest}, you always enjoy it.
    reactions: &advised
      - Good idea, I will try that.
      - Thanks for the advice.
      - Yes, maybe I should.
  address_me:
    weight: 5
    position: first
    prompts:
      - Excuse me, could you help me for a moment?
      - Excuse me, may I ask you something?
      - Sorry to bother you, do you have a moment?
      - Pardon me, may I have a word with you?
      - ~ Excuse me, do you have a moment to help?
    replies:
      - Of course, {your.title}, how can I help you?
      - Certainly, {your.title}, go ahead.
      - Yes, {your.title}, what can I do for you?
      - With pleasure, {your.title}, I have plenty of time.
      - ~ Certainly, {your.title}, I have time for you.
    reactions: *thanks
  guess_my_gender:
    weight: 4
    prompts:
      - Can you guess my gender?
      - What kind of person do you think I am?
      - How would you describe me to a friend?
      - Please describe me in a few words.
      - ~ Can you describe what kind of person I am?
    replies:
      - I think you are a very <nice|friendly> {your.person}.
      - You seem to be a <smart|clever> {your.person}.
      - I would say you are a <nice|friendly> {your.person}.
      - You are a {your.person} with a big heart.
      - ~ I would say you are a very <smart|clever> {your.person}.
    reactions: *thanks

  # Replies that need the robot's own profile.
  your_city:
    weight: 6
    prompts:
      - Where do you live these days?
      - Which <city|town> are you from?
      - May I ask where your home is?
      - Tell me, which <city|town> do you live in?
      - What is the name of your <city|town>?
      - ~ Can you tell me where you live?
    replies: &my_city
      - I live in {my.city}, in {my.region}.
      - I am from {my.city}, and I still live there.
      - My home is a <small|little> house in {my.city}.
      - I have lived in {my.city} for many years.
      - I live in {my.city}, and I am <happy|glad> to be here.
      - ~ I live in a <big|large> house in {my.city}.
    reactions: &place
      - That is a <beautiful|lovely> place.
      - I hear it is nice there.
      - Good to know.
  trade_cities:
    weight: 4
    prompts:
      - I live in {my.city}. Where do you live?
      - I am from {my.city}. How about you?
      - My home is in {my.city}. Where is yours?
      - I live in {my.city}, in {my.region}. And you?
      - ~ I live in {my.city}. Where are you from?
    replies: *my_city
    reactions: *place
  visit_you:
    weight: 3
    prompts:
      - May I visit your <city|town> some day?
      - I would like to come and see your <city|town>.
      - Could I stay with you on my next <holiday|vacation>?
      - Will you show me around your <city|town>?
      - ~ Could I come to your <city|town> this summer?
    replies:
      - Of course, you are welcome at my home in {my.city}.
      - Sure, I live in {my.city}, so come any time.
      - Yes, come and stay with me here in {my.city}.
      - I will be <happy|glad> to show you my <city|town>, {my.city}.
      - ~ Sure, come and see me at my home in {my.city}.
    reactions: *thanks
  check_your_city:
    weight: 10
    # Later on, a right guess would be a reply that names the user's city with nothing to cue it.
    position: first
    prompts:
      - Do you live in {guess.city}?
      - Hello, are you from {guess.city}?
      - I heard that you live in {guess.city}. Is that true?
      - Hi, is your home in {guess.city}?
      - ~ Hello, is it true that you live in {guess.city}?
    replies:
      - Yes, I live in {my.city}.
      - That is right, I am from {my.city}.
      - Yes, {my.city} has been my home for years.
      - Yes, I have a <small|little> house here in {my.city}.
      - ~ That is right, my home is in {my.city}.
    denials:
      - No, I live in {my.city}.
      - No, I am from {my.city}, not {denied.city}.
      - I do not live in {denied.city}, I live in {my.city}.
      - No, my home is in {my.city}, in {my.region}.
      - ~ No, my home is in {my.city}, not {denied.city}.
    reactions: *place
  your_hobby:
    weight: 6
    prompts:
      - What do you like to do in your free time?
      - Do you have any hobbies?
      - What is your favorite <hobby|pastime>?
      - Tell me what you do for fun.
      - How do you usually spend your weekends?
      - ~ Tell me about your favorite <hobby|pastime>.
    replies: &my_hobby
      - I really <like|love|enjoy> {my.interest} and {my.other_interest}.
      - I spend most of my free time on {my.interest}.
      - My favorite {my.category} is {my.interest}.
      - I have been a big fan of {my.interest} for years.
      - I <like|love|enjoy> {my.interest}, it helps me relax.
      - ~ I spend my weekends on {my.interest} and {my.other_interest}.
    reactions: &fun
      - That sounds like fun.
      - What a nice <hobby|pastime>.
      - Good for you.
  trade_hobbies:
    weight: 5
    prompts:
      - I <like|love|enjoy> {my.interest}. What are your hobbies?
      - My <hobby|pastime> is {my.interest}. What is yours?
      - I am a big fan of {my.interest}. What do you enjoy?
      - My favorite {my.category} is {my.interest}. What do you do for fun?
      - ~ I really <like|love|enjoy> {my.interest}. Do you have any hobbies?
    replies: *my_hobby
    reactions: *fun
  check_your_hobby:
    weight: 6
    prompts:
      - Do you <like|enjoy> {guess.interest}?
      - Are you a fan of {guess.interest}, by any chance?
      - Is {guess.interest} one of your hobbies?
      - I heard that you <like|love|enjoy> {guess.interest}. Is that true?
      - ~ Is it true that you <like|love|enjoy> {guess.interest}?
    replies:
      - Yes, I really <like|love|enjoy> {my.interest}.
      - Yes, {my.interest} is my favorite {my.category}.
      - Yes, I <like|love|enjoy> {my.interest}, and {my.other_interest} too.
      - Oh yes, I never get tired of {my.interest}.
      - ~ Oh yes, I am a big fan of {my.interest}.
    denials:
      - No, I do not <like|enjoy> {denied.interest} at all.
      - No, I <hate|dislike> {denied.interest}, but I <like|love> {my.interest}.
      - No, {denied.interest} is not for me. I prefer {my.interest}.
      - No, I am not a fan of {denied.interest}.
      - ~ No, I do not <like|enjoy> {denied.interest}. I prefer {my.interest}.
    reactions: &noted
      - I see.
      - Good to know.
      - I will remember that.
  your_gender:
    weight: 3
    prompts:
      - May I ask what your gender is?
      - What kind of person are you?
      - How would you describe yourself?
      - Please describe yourself in a few words.
      - ~ Can you describe yourself to me?
    replies:
      - I am a <quiet|calm> {my.person} with a simple life.
      - I am just an ordinary {my.person}.
      - Well, I am a {my.person}, and a <happy|cheerful> one.
      - My friends say I am a <nice|friendly> {my.person}.
      - ~ I would say I am a <happy|cheerful> {my.person}.
    reactions: *noted
  check_your_gender:
    weight: 3
    prompts:
      - Are you a {guess.person}, if I may ask?
      - Am I talking to a {guess.person}?
      - I think you are a {guess.person}. Am I right?
      - You write like a {guess.person}. Are you one?
      - ~ Is it true that you are a {guess.person}?
    replies:
      - Yes, I am a {my.person}.
      - That is right, I am a {my.person}.
      - Yes, you are talking to a {my.person}.
      - Good guess, I am indeed a {my.person}.
      - ~ Yes indeed, I am a {my.person}.
    denials:
      - No, I am a {my.person}.
      - No, I am a {my.person}, not a {denied.person}.
      - No, you are talking to a {my.person}.
      - Wrong guess, I am actually a {my.person}.
      - ~ No, I am not a {denied.person}, I am a {my.person}.
    reactions: *noted
  introduce_yourself:
    weight: 4
    position: first
    prompts:
      - Hello, please tell me a little about yourself.
      - Hi, would you like to introduce yourself?
      - Hello there, who am I talking to?
      - I do not think we have met. Who are you?
      - ~ Hello there, please introduce yourself.
    replies:
      - I am a {my.person} from {my.city}, and I <like|love|enjoy> {my.interest}.
      - Hello, I am a {my.person} and I live in {my.city}.
      - Hi, I live in {my.city} and I <like|love|enjoy> {my.interest}.
      - I am a {my.person} who loves {my.interest}.
      - ~ Hi, I am a <friendly|cheerful> {my.person} from {my.city}.
    reactions:
      - Nice to meet you.
      - It is a pleasure to meet you.
      - Glad to meet you.

  # Replies that need only the last turn.
  greeting:
    weight: 9
    position: first
    subject: mood
    prompts:
      - <Hello|Hi>, how are you today?
      - Good <morning|evening>, how is it going?
      - <Hello|Hi> there, how has your day been?
      - Nice to see you, how have you been?
      - ~ Good <morning|evening>, how are you?
    replies:
      - I am fine, thank you for asking.
      - Very well, thanks, it has been a <quiet|calm> day.
      - Not bad at all, just a little busy.
      - All is well, and it is good to see you.
      - ~ I am very well, thank you.
    reactions: &glad
      - I am <happy|glad> to hear that.
      - That is good to hear.
      - Good for you.
  good_weather:
    weight: 2
    subject: weather
    prompts:
      - It is so <warm|sunny> outside today.
      - The weather is <beautiful|lovely> here this morning.
      - What a <warm|sunny> day we are having here!
      - The sun is finally out here.
      - ~ The weather is so <warm|sunny> here today.
    replies:
      - Then you should go outside and enjoy the sun.
      - That sounds like a good day for a walk.
      - Lucky you, open the window and let the sun in.
      - Then go and have lunch in the park.
      - ~ Then you should go for a walk in the park.
    reactions: *advised
  bad_weather:
    weight: 2
    subject: weather
    prompts:
      - It is so <cold|chilly> outside today.
      - The weather is <awful|terrible> here this morning.
      - What a <cold|chilly> and wet day we are having here!
      - The rain here just will not stop.
      - ~ The weather is so <cold|chilly> and wet here.
    replies:
      - Then you should stay inside and keep warm.
      - Wear a thick <coat|jacket> if you go out.
      - That sounds like a day for a cup of hot <tea|coffee>.
      - Poor you, close the window and find a blanket.
      - ~ Then stay inside with a cup of hot <tea|coffee>.
    reactions: *advised
  good_news:
    weight: 3
    subject: mood
    prompts:
      - I passed my <exam|test> today, and I am so <happy|glad>!
      - I have good news, I got a new job.
      - My team won a <big|large> prize this week.
      - I feel <great|wonderful>, I just got a raise.
      - ~ I have <great|wonderful> news, I passed my <exam|test>.
    replies:
      - Congratulations, that is <great|wonderful> news!
      - Well done, I am so <happy|glad> for you.
      - That is <great|wonderful>, you should have a party.
      - Congratulations, you worked hard for it.
      - ~ Congratulations, I am very <happy|glad> for you.
    reactions: *thanks
  bad_news:
    weight: 3
    subject: mood
    prompts:
      - I failed my <exam|test> today, and I am so <sad|unhappy>.
      - I have bad news, I lost my job.
      - My <car|phone> broke down again this week.
      - I feel <awful|terrible>, I just lost my wallet.
      - ~ I have <awful|terrible> news, I failed my <exam|test>.
    replies:
      - Oh no, that is <awful|terrible> news.
      - I am so sorry, I hope things get better soon.
      - Do not be <sad|unhappy>, tomorrow is a new day.
      - What bad luck, tell me if I can help.
      - ~ Oh no, I am sorry to hear that.
    reactions: *thanks
  tired:
    weight: 2
    subject: mood
    prompts:
      - I am so <tired|sleepy> after work today.
      - I could not sleep at all last night.
      - It has been a long week, and I am very <tired|sleepy>.
      - I worked late and can hardly keep my eyes open.
      - ~ I worked late last night, and I am <tired|sleepy>.
    replies:
      - You should go to bed early tonight.
      - Then take a short nap, it will help.
      - Try to get some rest, you need it.
      - Maybe a cup of strong <tea|coffee> will wake you up.
      - ~ You need some rest, go to bed early.
    reactions: *advised
  hungry:
    weight: 3
    prompts:
      - I am hungry, what should I eat for <lunch|dinner>?
      - I have not had any food all day.
      - I cannot decide what to have for <lunch|dinner>.
      - It is time for a meal, and I am very hungry.
      - ~ I am so hungry, and it is time for <lunch|dinner>.
    replies:
      - How about a <big|large> bowl of <soup|pasta|rice>?
      - You could make some <soup|pasta|rice>, it is <quick|fast> and easy.
      - Have some <fruit|bread> first, and then a real meal.
      - Order a <pizza|salad>, that food is always good.
      - ~ You could order a <big|large> <pizza|salad>.
    reactions: *advised
  movie:
    weight: 3
    prompts:
      - Have you seen any good <movies|films> lately?
      - Which <movie|film> should I watch tonight?
      - Can you recommend a good <movie|film>?
      - I want to watch a <movie|film>, but which one?
      - ~ Can you recommend a <movie|film> to watch tonight?
    replies:
      - I saw a very <funny|amusing> <movie|film> last week, try that one.
      - The new <comedy|thriller> is a <great|wonderful> <movie|film>.
      - Watch the old <movie|film> about the <dog|cat>, it is <funny|amusing>.
      - There is a good <comedy|thriller> at the cinema this week.
      - ~ Try the new <comedy|thriller> at the cinema.
    reactions: &tipped
      - Thanks, I will look for it.
      - That sounds good.
      - Thanks for the tip.
  book:
    weight: 2
    prompts:
      - Have you read any good <books|novels> lately?
      - Which <book|novel> should I read next?
      - Can you recommend a good <book|novel>?
      - I want to read a <book|novel>, but which one?
      - ~ Can you recommend a <book|novel> to read next?
    replies:
      - I just read a <short|long> <book|novel> about the sea, try that one.
      - The new mystery at the library is a <great|wonderful> <book|novel>.
      - Read the old <book|novel> about the king, it is <funny|amusing>.
      - There is a good <book|novel> about the moon at the library.
      - ~ Try the new <book|novel> about the sea.
    reactions: *tipped
  pet:
    weight: 3
    prompts:
      - I just got a <small|little> <dog|cat|puppy|kitten>.
      - My new <dog|cat|puppy|kitten> sleeps on my bed all day.
      - We have a new pet at home, a <dog|cat|puppy|kitten>.
      - My <dog|cat|puppy|kitten> ate my shoe this morning.
      - ~ My <small|little> <dog|cat|puppy|kitten> sleeps all day.
    replies:
      - How <cute|sweet>, please send me a picture of your pet.
      - That sounds like a very <funny|amusing> animal.
      - Life is never boring with a pet in the house.
      - What a <cute|sweet> animal, give it a hug from me.
      - ~ How <cute|sweet>, give your pet a hug from me.
    reactions:
      - It always makes me laugh.
      - It is my best friend.
      - It keeps me busy.
  farewell:
    weight: 12
    position: last
    prompts:
      - I have to go now, goodbye!
      - It is getting late, so I must leave.
      - It was nice talking to you, see you later.
      - I need to get back to work now, bye.
      - ~ It is late and I must go now, bye.
    replies:
      - Goodbye, it was a pleasure talking to you.
      - Take care, and let us talk again soon.
      - Bye for now, have a <great|wonderful> day.
      - See you next time, thanks for the chat.
      - ~ Goodbye, take care and see you soon.
    reactions: []

# Rows of the ConceptNet dump: relation, weight, then the pairs of concepts that have both.
conceptnet:
  - relation: Synonym
    weight: 2.0
    pairs: [en/movie en/film, en/guy en/man, en/lady en/woman, en/city en/town, en/happy en/glad,
      en/happy en/cheerful, en/sad en/unhappy, en/big en/large, en/small en/little,
      en/great en/wonderful, en/awful en/terrible, en/cold en/chilly, en/tired en/sleepy,
      en/exam en/test, en/trip en/journey, en/hobby en/pastime, en/holiday en/vacation,
      en/smart en/clever, en/quiet en/calm, en/quick en/fast, en/funny en/amusing,
      en/beautiful en/lovely, en/like en/enjoy, en/like en/love, en/love en/enjoy,
      en/hate en/dislike, en/hello en/hi, en/goodbye en/bye, en/coat en/jacket]
  - relation: IsA
    weight: 2.0
    pairs: [en/novel/n en/book/n, en/comedy en/movie, en/thriller en/movie, en/puppy en/dog,
      en/kitten en/cat, en/dog en/pet, en/cat en/pet, en/dog en/animal, en/cat en/animal,
      en/soup en/food, en/pasta en/food, en/pizza en/food, en/lunch en/meal, en/dinner en/meal,
      en/postcard en/letter, en/man en/person, en/woman en/person,
      en/woman en/man]  # also antonyms, as in the real ConceptNet
  - relation: Antonym
    weight: 2.0
    pairs: [en/man en/woman, en/guy en/lady, en/man en/lady, en/guy en/woman, en/sir en/madam,
      en/happy/a en/sad/a, en/happy en/unhappy, en/big en/small, en/large en/little,
      en/warm en/cold, en/hot en/cold, en/good en/bad, en/love en/hate, en/like en/dislike,
      en/wonderful en/terrible, en/early en/late, en/old en/new, en/long en/short,
      en/right en/wrong, en/inside en/outside, en/morning en/evening, en/passed en/failed,
      en/won en/lost, en/hello en/goodbye]
  - relation: FormOf
    weight: 1.0
    pairs: [en/movies en/movie, en/films en/film, en/books en/book, en/novels en/novel,
      en/hobbies en/hobby, en/weekends en/weekend, en/friends en/friend, en/days en/day,
      en/lived en/live, en/loves en/love, en/worked en/work, en/sleeps en/sleep]
  # What a reader has to leave out: noise, another relation and other languages.
  - relation: Antonym
    weight: 0.1
    pairs: [en/dog en/ticket, en/tea en/library]
  - relation: RelatedTo
    weight: 2.0
    pairs: [en/tea en/coffee, en/dog en/cat, en/tennis en/golf]
  - relation: Synonym
    weight: 2.0
    pairs: [fr/chat en/cat, de/film de/spielfilm]
  - relation: Antonym
    weight: 2.0
    pairs: [fr/chaud fr/froid, de/gut de/schlecht]
