"""The main characters of passages, as values of the slots that every template has."""

_WOMEN = """Aisha Alice Amara Anna Carmen Chloe Clara Elena Emma Fatima Hannah Ingrid Irene Julia Keiko Laura
Leila Lucy Maria Maya Mei Nadia Nina Olivia Priya Rosa Ruth Sara Sofia Zoe"""
_MEN = """Adam Ahmed Arjun Ben Carlos Daniel David Diego Emeka Ethan Felix George Hassan Henry Ivan Jamal
Kenji Kofi Leo Liam Luis Marco Noah Omar Oscar Paul Ravi Simon Tom Victor"""

CHARACTER_SLOTS = ("name", "he", "him", "his", "himself")

CHARACTERS = tuple(
    dict(zip(CHARACTER_SLOTS, (name, *pronouns), strict=True))
    for names, pronouns in ((_WOMEN, ("she", "her", "her", "herself")), (_MEN, CHARACTER_SLOTS[1:]))
    for name in names.split()
)
