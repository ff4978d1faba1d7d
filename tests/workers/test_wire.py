import pyarrow as pa

from sprouts.workers.wire import pack, unpack


def facts(*nimbers):
    return pa.record_batch({"nimber": pa.array(nimbers, pa.uint8())})


def test_parcels_that_are_joined_open_as_one():
    parcels = [pack([facts(1), facts(2, 3)]), pack([], b"abc"), pack([facts(4)], b"d")]
    assert unpack(b"".join(parcels)) == (facts(1, 2, 3, 4), b"abcd")
    assert unpack(parcels[1]) == (None, b"abc")


def test_a_reader_skips_its_own_parcels():
    news = pack([facts(1)], b"a", author=7) + pack([facts(2)], b"b", author=8)
    assert unpack(news, reader=7) == (facts(2), b"b")
    assert unpack(news, reader=8) == (facts(1), b"a")
