"""Arrays that come through DLPack: a call writes to the producer's own memory, or refuses."""

import ctypes

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import trispawn
from trispawn import _call, _dlpack

SCENE = {"size": (8, 6), "count": 5, "background": "white"}


class Producer:
    """A host array that shares its memory, by DLPack 1."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return _dlpack.CPU, 0

    def __dlpack__(self, stream=None, max_version=None, copy=None):
        return self.array.__dlpack__(max_version=max_version, copy=copy)


class PrefersToCopy(Producer):
    def __dlpack__(self, stream=None, max_version=None, copy=None):
        return self.array.__dlpack__(max_version=max_version, copy=copy is not False)


class KnowsNoCopyKeyword(Producer):
    def __dlpack__(self, stream=None, max_version=None):
        return self.array.__dlpack__(max_version=max_version)


class Old(Producer):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


class MustCopy(Producer):
    def __dlpack__(self, stream=None, max_version=None, copy=None):
        if copy is False:
            raise BufferError("it takes a copy")
        return self.array.__dlpack__(max_version=max_version, copy=True)


class CopiesUnasked(Producer):
    def __dlpack__(self, stream=None, max_version=None, copy=None):
        return self.array.__dlpack__(max_version=max_version, copy=True)


class OldAndCopies(Producer):
    def __dlpack__(self, stream=None):
        return self.array.copy().__dlpack__()


COPIERS = [MustCopy, CopiesUnasked, OldAndCopies]


def blank():
    return np.zeros((6, 8, 3), np.uint8)


@pytest.mark.parametrize("producer", [Producer, PrefersToCopy, KnowsNoCopyKeyword, Old])
def test_out_is_written_in_place(producer):
    out = producer(blank())
    trispawn.render(out=out, **SCENE)
    assert_array_equal(out.array, trispawn.render(**SCENE))


@pytest.mark.parametrize("producer", COPIERS)
def test_a_copy_is_never_written_to(producer):
    with pytest.raises(trispawn.InvalidError, match="out cannot be shared.*a copy"):
        trispawn.render(out=producer(blank()), **SCENE)
    with pytest.raises(trispawn.InvalidError, match="cannot be shared.*a copy"):
        trispawn.fill(producer(np.zeros(9, np.float32)))


@pytest.mark.parametrize("producer", COPIERS)
def test_only_a_call_that_waits_may_read_a_copy(producer):
    reads = {"x": producer(np.arange(3, dtype=np.float32))}
    with _call.calling({}, reads, {}) as call:
        assert (ctypes.c_float * 3).from_address(call.views["x"].pointer)[:] == [0, 1, 2]
    with pytest.raises(trispawn.InvalidError, match="x cannot be shared.*a copy"):
        _call.calling({"stream": 0}, reads, {}).__enter__()


@pytest.mark.parametrize("producer", [Producer, KnowsNoCopyKeyword, Old])
def test_a_read_only_array_is_refused(producer):
    out = blank()
    out.flags.writeable = False
    with pytest.raises(trispawn.InvalidError, match="out .*read-?only"):
        trispawn.render(out=producer(out), **SCENE)
    assert not out.any()


def test_only_the_major_version_must_match():
    def of_version(*version):
        class Versioned(Producer):
            def __dlpack__(self, **keywords):
                capsule = super().__dlpack__(**keywords)
                address = _dlpack._pointer_of(capsule, b"dltensor_versioned")
                (ctypes.c_uint32 * 2).from_address(address)[:] = version
                return capsule

        return Versioned(blank())

    assert trispawn.render(out=of_version(1, 7), **SCENE).array.any()
    with pytest.raises(trispawn.InvalidError, match=r"out .* version 2\.0"):
        trispawn.render(out=of_version(2, 0), **SCENE)


def test_a_capsule_that_another_consumer_took_is_refused():
    capsule = blank().__dlpack__()

    class Spent(Producer):
        def __dlpack__(self, **keywords):
            return capsule

    np.from_dlpack(Spent(None))
    with pytest.raises(trispawn.InvalidError, match="used_dltensor"):
        trispawn.render(out=Spent(None), **SCENE)
