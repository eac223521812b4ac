def test_identity_use_count_and_raw_value(python):
    python("""
        stream, other = first.Stream(), first.Stream()
        identity, count, raw = stream.counts
        copy = stream.copy()
        assert (count, raw) == (1, stream.raw) and copy.counts == (identity, 2, raw)
        assert copy == stream and not other == stream
    """)


def test_weak_reference_gives_the_handle_until_its_last_release(python):
    python("""
        stream = first.Stream()
        raw, weak = stream.raw, first.WeakStream(stream)
        assert weak() == stream and weak().raw == raw and stream.counts[1] == 1
        del stream
        successors = [first.Stream() for _ in range(5)]
        assert raw in [stream.raw for stream in successors]
        assert weak() is None and weak.expired() and not first.WeakStream(successors[0]).expired()
    """)


def test_owner_that_refers_to_its_wrapper_leaks_unless_it_does_so_weakly(python):
    python("""
        class Wrapper:
            def __init__(self, owner):
                self.stream = first.Stream.with_owner(64, owner)

        for refer, is_collected in ((lambda wrapper: wrapper, False), (weakref.ref, True)):
            owner = Owner()
            wrapper = Wrapper(owner)
            owner.wrapper = refer(wrapper)
            alive = weakref.ref(owner)
            del owner, wrapper
            gc.collect()
            assert (alive() is None) == is_collected
    """)
