def test_live_handles_name_their_makers_sizes_and_keepers(python):
    python("""
        with pytest.raises(RuntimeError, match="not tracked"):
            cuhandle.live_handles()
        cuhandle.track_handles(stacks=True)
        assert cuhandle.live_handles() == []
        stream = first.Stream()
        raw, buffers = stream.raw, [first.Buffer(64, stream) for _ in range(3)]
        line = sys._getframe().f_lineno - 1
        del stream
        *roots, kept = cuhandle.live_handles()
        assert [(h.type, h.function, h.size, h.is_root) for h in roots] == [
            ("DevicePtrHandle", "deviceptr_alloc_async", 64, True)
        ] * 3
        assert roots[0].stack.startswith(f"<string>:{line}\\n")
        assert (kept.raw, kept.size, kept.is_root, kept.keepers) == (raw, None, False, roots)
        assert cuhandle.live_handles_graph().splitlines()[:4] == [
            "flowchart TD",
            '    n0["3 x DevicePtrHandle<br>from deviceptr_alloc_async<br>192 bytes"]:::root',
            f'    n1["StreamHandle {raw:#x}<br>from create_stream_handle"]',
            "    n0 -->|3| n1",
        ]
        del buffers
        assert cuhandle.live_handles() == []
    """)
