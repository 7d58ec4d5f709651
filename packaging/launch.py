"""The self-contained app's entry point. With no Python to call, it also serves as its own child."""

import sys

if __name__ == "__main__":
    if sys.argv[1:2] == ["--warm-up"]:
        from camgui.lab.warm_up import compile_in_background

        compile_in_background(sys.argv[2])
    elif sys.argv[1:2] == ["--self-check"]:
        import self_check

        self_check.main(sys.argv[2:])
    else:
        from camgui.__main__ import main

        sys.exit(main())
