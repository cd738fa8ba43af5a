"""A mistyped name gets the nearest one, and any other the list."""

import pytest


def refusal(trispawn, words):
    return trispawn.refuses(*words.split(), "-o", "out/" if "batch" in words else "out.png")


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("rendr", "'render'"),
        ("render --raduis 3", "--radius"),
        ("render --outline-color red", "--outline"),
        ("render --preset firework", "'fireworks'"),
        ("render --preset dead-leves", "'dead-leaves'"),
        ("render --color palette:pastell", "'palette:pastel'"),
        ("render --color pallete:pastel", "'palette:pastel'"),
        ("render --color ramp:dusk@raduis", "'ramp:dusk@radius'"),
        ("render --color ramp:red,oragne,#00f", "'ramp:red,orange,#00f'"),
        ("render --background Balck", "'black'"),
        ("render --background transparnet", "'transparent'"),
        ("render --shape disc+sqaure", "'disc+square'"),
        ("fit absent.png --shape box+trinagle", "'box+triangle'"),
        ("render --blend additive", "'add'"),
        ("render --rule cmig-3.5", "'cimg-3.5'"),
        ("render --emit dics:1,2,3", "'disc:1,2,3'"),
        ("render --radius nromal:1,2", "'normal:1,2'"),
        ("render --direction outwards", "'outward'"),
        ("render --device cdua:1", "'cuda:1'"),
        ("batch --scenes 1 --annotate ids,cocco", "'ids,coco'"),
        ("batch --scenes 1 --format foldr", "'folder'"),
    ],
)
def test_the_nearest_name_is_suggested(trispawn, words, meant):
    assert refusal(trispawn, words).endswith(f"; did you mean {meant}?\n")


@pytest.mark.parametrize(
    ("words", "listed"),
    [
        ("render --preset rain", "one of classic, "),
        ("render --device gpu", "cuda:N"),
        ("render --blend red", "over|add|mesh"),  # a near name that this option does not take
        ("render --emit dics:1,2", "disc:X,Y,R"),  # spelling alone would not mend it
        ("render --color " + "oragne," * 40, "...', but must be"),
    ],
)
def test_anything_else_gets_the_list(trispawn, words, listed):
    assert listed in refusal(trispawn, words)
