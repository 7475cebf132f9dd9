"""`likewise`, but a long document is analyzed over and over, so that a test never races its end."""

from likewise_cli.main import main
from likewise_topics import analyst, features


def analyze(text, *rest):
    while len(text.sentences) > 100:
        features.analyze(text, *rest)
    return features.analyze(text, *rest)


if __name__ == "__main__":
    analyst.analyze = analyze
    main()
