"""The kinds of noun that the structural rules tell apart."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import lemma, word_set

if TYPE_CHECKING:
    from spacy.tokens import Span

# The preposition of place that each kind of event takes.
EVENTS = {
    noun: preposition
    for preposition, nouns in {
        "in": "course film movie show scene episode story book play game match race meeting class lesson "
        "lecture exam test quiz interview storm war battle fight argument speech talk session "
        "performance conversation discussion presentation surgery operation round inning half "
        "competition contest tournament rehearsal workout earthquake hurricane blizzard "
        "thunderstorm accident crash struggle song chapter trial audition debate search experiment "
        "parade marathon process pandemic flood fire attack robbery credit drill forecast broadcast "
        "intermission interval pause nap sermon seminar workshop briefing procedure examination "
        "inspection investigation chase outage blackout snowstorm rainstorm downpour drought "
        "exercise routine sequence finale commercial advert chat quarrel negotiation election campaign "
        "move transition installation scan shower bath final playoff tryout recital opera documentary "
        "divorce incident ordeal treatment renovation experience tornado scare breakup pregnancy labor "
        "championship scrimmage tryouts season semester hunt raid riot protest strike eclipse firework "
        "demonstration tutorial massage haircut makeover cleanup repair construction illness flu recovery "
        "prayer toast skit act set duel brawl showing screening training therapy lockdown shoot "
        "physiotherapy cycle assessment consultation",
        "on": "trip walk flight drive journey hike tour visit date vacation holiday ride climb break run "
        "cruise shift commute voyage call jog honeymoon expedition crossing descent ascent approach "
        "lap stay swim stroll outing excursion patrol landing takeoff dive getaway safari retreat trek",
        "at": "lunch dinner breakfast supper meal party recess wedding practice concert ceremony funeral "
        "service picnic festival conference reception school work church camp event celebration "
        "appointment graduation brunch banquet feast barbecue auction sale fair prom assembly halftime "
        "checkup reunion gathering hearing rally sleepover dance carnival gala cookout potluck fundraiser "
        "convention orientation mass luncheon circus rodeo gig meet premiere opening memorial baptism "
        "homecoming bonfire exhibition expo playdate daycare preschool kindergarten",
    }.items()
    for noun in nouns.split()
}
VENUES = word_set(
    "race game match exam test interview meeting competition contest tournament audition recital performance "
    "show play marathon parade trial tryout championship presentation debate"
)
"""Events that one is "in" while they last, but "at" on their day."""
MEALS = word_set("breakfast brunch lunch dinner supper dessert")
HAD = MEALS | word_set(
    "meal snack nap rest shower bath break walk swim run workout flight trip journey drive ride commute "
    "shift lesson class interview appointment operation fight argument chat talk conversation meeting "
    "vacation holiday drink beer coffee cup glass bite sip accident fall date party wait visit"
)
"""What a person is said to have."""
SIGNALS = word_set("bell whistle signal buzzer beep gong")
PEOPLE = word_set(
    "i you he she we they everyone everybody someone man woman boy girl child kid baby person people "
    "friend family mother father mom mum dad parent brother sister son daughter wife husband aunt uncle "
    "cousin grandmother grandfather grandma grandpa neighbor neighbour teacher student doctor nurse "
    "driver player team boss worker chef cook waiter waitress farmer officer police couple guest customer "
    "owner manager coach boyfriend girlfriend lady guy crew group class dog cat puppy kitten horse bird "
    "clerk mechanic runner judge lawyer pilot captain guard soldier sailor actor actress director singer "
    "dancer writer author professor instructor principal pupil patient surgeon vet baker barber butcher "
    "cashier plumber painter landlord tenant roommate colleague partner stranger visitor passenger shopper "
    "host referee umpire conductor inspector detective thief robber priest king queen president mayor "
    "leader assistant attendant employee nephew niece grandson granddaughter twin toddler teenager hero "
    "villain character audience crowd jury staff"
)
_UNITS = word_set(
    "second minute hour day night week weekend month year decade morning afternoon evening summer winter "
    "time while moment age forever long life tomorrow tonight"
)


def names_a_time(cue: "Span") -> bool:
    return any(lemma(token) in _UNITS or token.lower_.endswith("day") for token in cue)
