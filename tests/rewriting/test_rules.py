import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.rewriting.rules import rewrite_by_rule
from ablate.text.edits import words


@pytest.fixture(scope="module")
def by_rule(parser):
    finder = CueFinder(load_lexicon(["default"]), parser)
    return lambda text, *categories: rewrite_by_rule(text, finder.only(categories).find([text])[0], parser)


def cases(table):
    return [line.strip().split(" => ") for line in table.strip().splitlines()]


REPAIRS = """
    Suddenly, a goat appeared. => A goat appeared.
    Last year, on Monday morning, we drove to Ohio. => We drove to Ohio.
    Luckily, a few moments later, the lights came on. => Luckily, the lights came on.
    She oiled the loom and, for once, smiled. => She oiled the loom and smiled.
    "Yesterday we lost," said Ines. => "We lost," said Ines.
    She was (briefly) famous. => She was famous.
    He wore an enormous hat and a hideous tie. => He wore a large hat and an ugly tie.
    He gave a very honest and a truly useful answer. => He gave an honest and a useful answer.
    It was a quick, easy meal. => It was an easy meal.
    She slowly and carefully lifted the lid. => She carefully lifted the lid.
    The staff were friendly and quick. => The staff were friendly.
    The fan is really loud and kinda ugly. => The fan is loud and ugly.
    A door opened, and at the same instant the phone buzzed. => A door opened, and the phone buzzed.
    He ate breakfast, then drove to work. => He ate breakfast and drove to work.
    The shop shuts at 5:30 p.m. => The shop shuts.
    The film was AWFUL. => The film was BAD.
    I can't think of a more terrible ending. => I can't think of a worse ending.
    Dr. O’Neil  quickly paid $3.50 in the U.S.<br /> => Dr. O’Neil paid $3.50 in the U.S.<br />
"""
TRUTH = """
    He never called or wrote. => He did not call or write.
    She had never been on a plane before. => She had not been on a plane.
    I'll never buy from them again. => I will not buy from them.
    Never buy this kettle! => Do not buy this kettle!
    It should have never been sold. => It should not have been sold.
    Tom no longer works at the mill. => Tom does not work at the mill.
    She rarely complains. => She tends not to complain.
    She could barely walk. => She had trouble walking.
    Ines almost fell. => Ines could have fallen but did not.
    Nearly 300 people came. => About 300 people came.
    He was too short to ride the horse. => He was short and could not ride the horse.
    The crate was too heavy for him to lift. => The crate was heavy, and he could not lift it.
    The stew was too salty to eat. => The stew was salty and could not be eaten.
    He was so hungry that he ate the pie. => He was hungry, so he ate the pie.
    It rained so hard the road flooded. => It rained hard, so the road flooded.
    I am so glad that you came. => I am glad that you came.
"""
TIME = """
    While she was cooking, the phone rang. => As she was cooking, the phone rang.
    During the flight he read a novel. => On the flight he read a novel.
    They spent hours talking and laughing. => They talked and laughed.
    It took her three hours to assemble the desk. => She assembled the desk.
    He had no time to fix it. => He could not fix it.
    On a rainy Sunday, we drove to Ohio. => In rainy weather, we drove to Ohio.
    The talk, which lasted an hour, bored Ines. => The talk bored Ines.
    Today is my birthday. => It is my birthday.
    After months of practice, she won. => With practice, she won.
"""
ORDER = """
    After the film ended, they went to dinner. => The film ended, and they went to dinner.
    After they ate, the boys washed up. => When they had eaten, the boys washed up.
    She cried after her team lost the final. => When her team had lost the final, she cried.
    After being fired, Tom opened a bakery. => Tom was fired and opened a bakery.
    He felt better after taking the medicine. => He took the medicine and felt better.
    They went out for ice cream after the game. => When the game was over, they went out for ice cream.
    Before going to bed, Lena set two alarms. => Lena set two alarms and went to bed.
    He checked the map before he started the engine. => He checked the map, and he started the engine.
    The bus left before she could reach the door. => The bus left, and she could not reach the door.
    They waited until the storm passed. => They waited, and the storm passed.
    She didn't notice the stain until she got to work. => When she got to work, she noticed the stain.
"""
NEAR = """
    The baby hardly slept. => The baby slept little.
    I barely knew him. => I knew little of him.
    The candle scarcely warmed the room. => The candle did little to warm the room.
    The well was almost dry. => The well was on the way to being dry.
    Omar was nearly hit by a van. => Omar could have been hit by a van, but was not.
    Almost everyone was asleep. => Most people were asleep.
    The ink was almost too faint to read. => The ink was faint and hard to read.
    I don't usually write reviews. => I tend not to write reviews.
    Almost every seat was taken. => Most seats were taken.
    She read nearly every book in the shop. => She read most books in the shop.
"""
EVENTS = """
    After a short nap, Maria mowed the lawn. => Maria had a nap and mowed the lawn.
    After a storm, the road was closed. => There was a storm, and the road was closed.
    After the whistle, the players shook hands. => When the whistle sounded, the players shook hands.
    After the signal, we would run. => When the signal came, we would run.
    The sound that followed was a thud. => There was a sound, and it was a thud.
    The arguments that followed were bitter. => There were arguments, and they were bitter.
    The chaos that followed was hard to describe. => The chaos was hard to describe.
    In the silence that followed, Bo coughed. => In the silence, Bo coughed.
    After a week in Rome, Omar flew home. => Omar was in Rome and flew home.
    Omar went fishing off the pier after lunch. => Omar had lunch and went fishing off the pier.
    Right after dinner, Ana was called in. => Ana had dinner and was called in.
    They played cards during the storm. => They played cards as the storm went on.
    Below her was a raging river. => Below her was a rough river.
    She worked from eight until noon at a mill. => She worked at a mill.
    The trail was his regular weekend route. => The trail was his route.
    He arrived without stopping once. => He arrived without stopping.
    At the same moment, a van pulled away. => And a van pulled away.
    The guests left one by one. => The guests left.
    He struck the gong with full force. => He struck the gong hard.
    Before bed, Omar wound the clock. => Omar wound the clock and went to bed.
    Maria washed her hands before dinner. => Maria washed her hands and had dinner.
    Omar stretched before the race. => Omar stretched, and the race began.
    The pianist bowed and waited ten seconds before playing. => The pianist bowed and waited and played.
    She managed to hide the gift before they arrived. => She managed to hide the gift, and they arrived.
    It wasn't until I sat down that I noticed the stain. => When I sat down, I noticed the stain.
"""
BUILT_ON_A_CUE = """
    Omar fed the goats, as he did every morning. => Omar fed the goats.
    As she always did, Maria locked the shed. => Maria locked the shed.
    Maria locked the shed, just as she usually does, and left. => Maria locked the shed, and left.
    The boats left the lock, each taking five minutes. => The boats left the lock.
    The boats came, each taking a minute to pass the buoy. => The boats came, each passing the buoy.
    The tap let fall drops, one every two seconds. => The tap let fall drops.
    Maria's flight to Oslo was delayed by two hours. => Maria had a flight to Oslo.
    Her nap lasted an hour. => She had a nap.
    Her breath came steadily at noon. => Her breath came steadily.
    He ordered the soup on every visit. => He ordered the soup.
    A bell rang just as a lamp glimmered in the haze. => A bell rang as a lamp glimmered in the haze.
    The meeting was long, but it was funny. => The meeting was funny.
    The van slowed and passed a farm. => The van passed a farm.
    Because the train was late, Omar took a cab. => Because of the train, Omar took a cab.
    The parcel took a week to arrive. => The parcel arrived.
    It took an hour for the bus to come. => The bus came.
    She watched two hours of television. => She watched television.
    He watched ten minutes of the match. => He watched some of the match.
    On the last day of the trip, Omar lost his hat. => On the trip, Omar lost his hat.
    On her first night of camp, Maria sang. => At camp, Maria sang.
    He played a tape, recorded a day earlier. => He played a tape, which had been recorded.
    She had read it so often that she knew the ending. => She had read it, and she knew the ending.
    Omar got so angry he sold the boat. => Omar got angry, so he sold the boat.
    He was told that he was too short to model. => He was told that he was short and could not model.
    Partway through, a goat in a hat walked on. => A goat in a hat walked on.
    Omar is a slow reader. => Omar is a reader.
    She packed for the next day's trip. => She packed for the trip.
    On a rainy Sunday, we drove to Ohio. => In rainy weather, we drove to Ohio.
"""
STORIES = """
    It took a long time, but he finished the quilt. => He finished the quilt.
    Hours passed, and nobody came. => Nobody came.
    Gina was late for school again. => Gina was going to school.
    It was the first day of camp. => Camp began.
    It was Amy's first time on a ferry. => Amy was on a ferry.
    He spent weeks on the essay. => He worked on the essay.
    They did not get home until midnight. => They got home.
    I had so much soup that I skipped the pie. => I had a lot of soup, so I skipped the pie.
    She barely passed the test. => She managed to pass the test.
    After lots of practice, she made the team. => With lots of practice, she made the team.
    It was almost as if the dog knew. => It was as if the dog knew.
    Nearly everything is broken. => Most things are broken.
    Before he could answer, she hung up. => She hung up, and he could not answer.
    The thief ran off before anyone could stop him. => The thief ran off, and nobody could stop him.
    Bo shook it for a few seconds, then opened it. => Bo shook it and opened it.
    Last summer my cousin and I built a raft out of pallets. => My cousin and I built a raft out of pallets.
    The lights failed in the middle of our card game. => The lights failed in our card game.
    The pain was excruciating. => The pain was bad.
    The fence leaned more and more toward the road. => The fence leaned toward the road.
    She began to walk slowly. => She began to walk.
    The next sound was a buzz. => Another sound was a buzz.
    The next thing to appear was a crate. => Another thing to appear was a crate.
    Bo read the next name in the next room. => Bo read another name in the next room.
    Long time lurker here. => Lurker here.
    My brother is always losing his keys. => My brother loses his keys.
    They're constantly arguing. => They argue.
    She seldom dances, but Al pulled her up. => She tends not to dance, but Al pulled her up.
    It's awfully kind of you to offer. => It's kind of you to offer.
    Hands down the best pho in town. => The best pho in town.
    The drums stop at the very instant the stage goes dark. => The drums stop when the stage goes dark.
    On the last beat of the song, Jo looked up. => Jo looked up.
    Jo is rewatching an episode. => Jo is watching an episode.
    A lamp flashes at the same moment that a tone sounds. => A lamp flashes as a tone sounds.
    Lightning strikes just as Ines slams the door. => Lightning strikes as Ines slams the door.
    The clerk stamps forms at her normal pace. => The clerk stamps forms.
    The man who stayed longer paid. => The man who stayed paid.
    She swept the hall before her aunt got home. => She swept the hall, and her aunt got home.
    He was far too proud to ask for help. => He was proud and could not ask for help.
    The party lasted all night and everyone had fun. => The party took place and everyone had fun.
    The storm lasted two hours. => There was a storm.
    It was the same hymn that they sang every night. => It was the same hymn that they had sung.
    He drew a face he saw every day. => He drew a face he had seen.
    He hired a nurse who came every day. => He hired a nurse who came.
    The crate slid by at the same speed as the rest. => The crate slid by.
    Soon after, he got a call. => He got a call.
    While she loved the house, it had mice. => Although she loved the house, it had mice.
    He wanted a dog, but his mom never let him. => He wanted a dog, but his mom did not let him.
    He was too busy to notice the smoke. => He was busy and did not notice the smoke.
"""
PLAIN_FORMS = """
    The sky darkened and it started to downpour. => The sky darkened and it started to rain.
    We got caught in a downpour. => We got caught in a rain shower.
    The storm devastated towns. => The storm damaged towns.
    We drove through devastated towns. => We drove through damaged towns.
    The news devastated her parents. => The news upset her parents.
    She chose the perfect puppy. => She chose the right puppy.
    The toddler made a new masterpiece. => The toddler made a new work of art.
    They danced with enormous vitality. => They danced with vitality.
    She was in incredible pain. => She was in pain.
    She did great on the test. => She did well on the test.
    Amazingly, the fuse held. => Surprisingly, the fuse held.
    He was in critical condition. => He was in serious condition.
    He devoured the book. => He read the book.
    The weather was miserable. => The weather was bad.
    The barber cut off way too much. => The barber cut off a lot.
    The picnic was postponed. => The picnic was moved.
    Hardly anyone came. => Few people came.
"""
EVERYDAY = """
    Al left the gate open one sunny day in Ohio. => Al left the gate open in sunny weather in Ohio.
    It was a cold winter morning. => It was cold.
    It was the first time the cousins had met in ten years. => The cousins met.
    After barking, the dog sat down. => The dog barked and sat down.
    After the job fair he felt hopeful. => When the job fair was over he felt hopeful.
    After this experience, he bought a helmet. => When this experience was over, he bought a helmet.
    Upon arrival, she checked in. => She arrived and checked in.
    Two days before Christmas, the oven broke. => The oven broke.
    Ned decides to read before he goes to bed. => Ned decides to read and go to bed.
    Before anyone noticed, she slipped out. => She slipped out without anyone noticing.
    Ola decided it was time to move. => Ola decided to move.
    It was time for the kids to leave. => The kids had to leave.
    He chatted during and after class. => He chatted in class and when it was over.
    She was so upset, she almost cried. => She was upset, so she could have cried but did not.
    He was so grateful that he gave her a reward. => He was grateful, so he gave her a reward.
    He was in so much pain he couldn't move. => He was in a lot of pain, so he couldn't move.
    Next time she will bring earplugs. => She will bring earplugs.
    Birds moved in the very next day. => Birds moved in.
    His friends come over every Sunday. => His friends come over.
    He stayed up until midnight. => He stayed up.
    The loaf came out perfect. => The loaf came out good.
    She was getting more and more annoyed. => She was getting annoyed.
    He gulped down a glass of milk. => He drank a glass of milk.
    She was ill for most of the trip. => She was ill.
    The baby sneezed at the worst moment. => The baby sneezed.
    She danced the rest of the night. => She danced.
    She hit the curb while parking. => She hit the curb when parking.
    He cut his thumb pretty badly. => He cut his thumb.
    My aunt came over last night. => My aunt came over.
    He spent the day at the lake. => He was at the lake.
    On the day of the race, she feels ready. => At the race, she feels ready.
    He couldn't swim for a month. => He couldn't swim.
"""
TABLES = (PLAIN_FORMS, EVERYDAY, STORIES, REPAIRS, TRUTH, TIME, ORDER, NEAR, EVENTS, BUILT_ON_A_CUE)


@pytest.mark.parametrize(("sentence", "rewrite"), [case for table in TABLES for case in cases(table)])
def test_rules_remove_the_cues(by_rule, sentence, rewrite):
    assert by_rule(sentence) == rewrite


@pytest.mark.parametrize(
    "sentence",
    [
        "The battery lasted two hours.",
        "She ran at the same pace as her brother.",
        "The man that followed was her uncle.",
        "The sequel starts slowly.",
        "The couch was too wide for the stairwell.",
        "Founded in 1872, the town grew.",
        "The woman was nearly deaf.",
        "She rarely calls or writes.",
        "The champion withdrew before her match.",
        "She left the dye on too long, and it came out orange.",
        "She judges which stayed on the screen longer.",
        "Which tone rang longer?",
        "She trained as a pharmacist before turning to sculpture and opening a studio in Accra.",
        "Asha thought that it went by quickly.",
        "The mill, which was built in 1874, burned.",
        "Bo took the key and, before anyone could stop him, hid it.",
        "The juggler was amazing the crowd.",
        "The game was intense.",
        "She has not ridden a horse since.",
        "He told me that practice makes perfect.",
        "One dark night, a fox got in.",
        "After barking, the neighbors called the police.",
        "Her wedding was in a month.",
        "She went too fast and hit a cone.",
        "There are songs so bad that they are fun.",
        "It is so nice that the twins get along.",
        "The plot was thin, and too much left unsaid.",
        "The van ran out of fuel before it reached the port.",
        "She fell asleep before finishing the book.",
        "He took a week off.",
        "They set the wedding for June.",
        "She was fined for going fast.",
        "These are topics that most films are too timid to touch.",
        "The plot is little more than a sketch.",
        "The film is focused more on action than on talk.",
        "I can't remember laughing so hard.",
        "After failing the test, Joe's parents grounded him.",
        "The cat ran off before he caught it.",
        "He was so sure he would win that he bet it all.",
        "There is nothing that I dislike more.",
        "After a year without rain, the well failed.",
        "The service was slow.",
        "Fast shipping!",
        "At last!",
        '"Now," she said.',
        "She doesn't always agree with him.",
        "I have never laughed so hard.",
        "He has never been happier.",
        "You can never be too careful.",
        "He only works on Sundays.",
        "He caught the vase before it fell.",
        "He ate the trout after cooking it.",
        "Sara had to finish the report before her boss arrived.",
        "It was too dark to see.",
        "Earlier, she had locked the gate.",
        "This is a film made in 1990.",
    ],
)
def test_rules_leave_what_they_could_get_wrong(by_rule, sentence):
    assert by_rule(sentence) == sentence


def test_cues_that_rules_cannot_remove_stay_while_the_others_go(by_rule):
    assert by_rule("Yesterday the huge candle lasted two hours.") == "The large candle lasted two hours."


def test_only_the_given_cues_go(by_rule):
    assert by_rule("Yesterday Ines ate a huge pear.", "intensity") == "Yesterday Ines ate a large pear."


def test_a_pair_gets_the_same_edits_in_shared_text(by_rule):
    sides = [by_rule(f"After closing the gate, Ines slowly fed the {animal}.") for animal in ("hens", "wolf")]
    assert sides == [f"Ines closed the gate and fed the {animal}." for animal in ("hens", "wolf")]


PIECES = (
    'She|he|ate|eating|it|was|after|Before|until|never|too|so|hot|to|that|a|more|huge|then|and|,|.|"|(|)|'
    "almost|could|barely|spent|two hours|while|during|the game|quickly|<br />|yesterday"
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12))
def test_any_text_keeps_some_words_and_its_tags(by_rule, pieces):
    sentence = " ".join(pieces)
    rewrite = by_rule(sentence)
    assert bool(words(rewrite)) == bool(words(sentence))
    assert rewrite.count("<br />") == sentence.count("<br />")
