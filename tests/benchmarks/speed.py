"""Every timing: the API, the command line and the window. Run it on a quiet machine.

python -m tests.benchmarks.speed DATA_FOLDER
"""

import subprocess
import sys

if __name__ == "__main__":
    for part in ("api", "commands", "window"):
        print(f"\n## {part}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.{part}", sys.argv[1]], check=True)
