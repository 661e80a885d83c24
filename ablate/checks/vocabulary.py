"""The small closed classes of English that the checks reason with."""

from ablate.cues.syntax import word_set

ARTICLES = word_set("a an the")
NEGATIONS = word_set("not no never nobody nothing none neither nor nowhere without")
MODALS = word_set("can could may might must shall should will would")
CAUSES = word_set("because since so therefore thus hence")
CONDITIONS = word_set("if unless whether")

PERSONS = {
    form: forms.split()[0]
    for forms in (
        "i me my mine myself",
        "you your yours yourself yourselves",
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "we us our ours ourselves",
        "they them their theirs themselves",
    )
    for form in forms.split()
}
"""Each personal pronoun's subject form."""

GLUE = (
    ARTICLES
    | NEGATIONS
    | MODALS
    | CAUSES
    | CONDITIONS
    | frozenset(PERSONS)
    | word_set(
        """be am is are was were been being have has had having do does did done doing 's 'd 've 're 'm
        of to in on at for with by from into onto upon that this these those which who whom whose where
        there and as when but though although however whereas some any than"""
    )
)
"""Words that hold no content of their own, or that a check other than the content checks looks after."""

NEAR_NEGATIONS = word_set("almost nearly hardly barely scarcely rarely seldom practically virtually")
"""Cues that say that something is not, or is only just, the case."""

DENYING = word_set(
    """avoid fail unable refuse lack miss escape prevent stop keep impossible incapable short cease quit
    new unfamiliar unknown"""
)
"""Lemmas that can stand for a negation."""

HEDGING = DENYING | word_set(
    """trouble difficulty difficult hard struggle strain effort manage able danger risk verge brink point
    edge close near about catch save most much few little faint under less all tend likely unlikely reach
    approach way well"""
)
"""Lemmas that keep the truth of "almost", "hardly" or "too hot to eat"."""

CARRIERS = word_set("spend take last pass go come happen occur elapse follow precede seem appear feel")
"""Verbs that may be there only to hold a cue, as in "spent an hour reading"."""

LIGHT = word_set("go come get make take give put bring happen occur place hold move walk head run pass")
"""Lemmas that say next to nothing, and so may mend a sentence that was built around its cue."""

STAGES = word_set("end finish over begin start arrive eat sound")
"""Lemmas that make an event of a noun: "after the game" becomes "the game ended"."""

PERCEIVING = word_set("notice perceive see hear feel register experience")
