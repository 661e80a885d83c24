import pytest

from ablate.cues.english import Context, Place, english


def test_every_context_can_be_read(parser):
    place = Place(parser.parse(["Ines left early."])[0][2:3])
    lists = [value for _, value in english() if isinstance(value, tuple)]
    assert lists
    for contexts in lists:
        for context in contexts:
            # Only its pattern and its head, so that no other condition keeps them from being read.
            for conditions in ({"at": context.at}, {"of": context.of}, {"of": context.not_of}):
                assert place.is_any([Context(**conditions)]) in (True, False)


@pytest.mark.parametrize(
    ("conditions", "found"),
    [
        ({"at": "(EDGE) (PROPN) ~SHUT DET :DOBJ [ADV] (.)"}, "shut the  gate quietly"),
        ({"at": "[NOUN]"}, None),
        ({"cue": r"\w+ly", "of": "~SHUT", "whole": True, "negated": False}, "quietly"),
        ({"alone": True}, None),
        ({"at": "[cue] . PRON"}, None),
    ],
)
def test_a_context_looks_at_the_cue_in_its_sentence(parser, conditions, found):
    doc = parser.parse(["Maria shut the  gate quietly. She left."])[0]
    span = Place(doc[5:6]).match(Context(**conditions))
    assert (span and span.text) == found
