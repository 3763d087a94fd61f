"""The entropy bot beside doddle's: python -m benchmarks.doddle_peer PYTHON

PYTHON is an interpreter that has doddle 1.6.0, which needs an older NumPy:

    python -m venv peer && peer/bin/pip install doddle==1.6.0 "numpy<2"

Both play doddle's own copy of the original Wordle lists. Doddle thinks about each game afresh, so
its time for all of them is estimated from a sample. Its opening is built in; ours is worked out.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.solver import WORDYPY, measure

# The first game compiles doddle's code, so it counts once, as part of starting up.
PLAY_SAMPLE = """
import json, random, sys, time
from doddle import Doddle

doddle = Doddle(solver_type="ENTROPY", lazy_eval=False)
words, answers = map(list, doddle.dictionary.words)
doddle.engine.run(answers[0], [])
sample = random.Random(0).sample(answers, min(int(sys.argv[1]), len(answers)))
ready = time.process_time()
guesses = sum(doddle.engine.run(answer, []).rounds for answer in sample)
print(json.dumps({
    "seconds": ready + (time.process_time() - ready) / len(sample) * len(answers),
    "games": len(sample),
    "mean_guesses": guesses / len(sample),
    "words": [word.value for word in words],
    "answers": [word.value for word in answers],
}))
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("python", type=Path, metavar="PYTHON")
    parser.add_argument("--sample", type=int, default=200, help="games for doddle to play")
    options = parser.parse_args()

    play = [options.python.absolute(), "-c", PLAY_SAMPLE, str(options.sample)]
    theirs = json.loads(measure(play).output)
    with tempfile.TemporaryDirectory() as folder:
        grade = [*WORDYPY, "grade", "entropy", "--rules", "wordle", "--json", "-"]
        for name in ("words", "answers"):
            (path := Path(folder, name)).write_text("\n".join(theirs[name]))
            grade += [f"--{name}", str(path)]
        runs = [measure(grade) for _ in range(5)]
    ours, seconds = json.loads(runs[0].output)["results"][0], median(run.seconds for run in runs)

    print(f"CPU time for all {ours['games']:,} answers, start-up included")
    for name, time, result in (("doddle", theirs["seconds"], theirs), ("wordypy", seconds, ours)):
        played = f"{result['mean_guesses']:.3f} guesses a game in the {result['games']:,} it played"
        print(f"{name:<8}{time:8.1f} s   {played}")
    print(f"{theirs['seconds'] / seconds:.0f} times as fast (target: at least 100)")


if __name__ == "__main__":
    main()
