"""What the generators share: seeded choices, and writing indented C."""

import random
from contextlib import contextmanager


class Source:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.depth = 0
        self.names = 0

    def __str__(self):
        return "\n".join(self.lines) + "\n"

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(choices)

    def weighted(self, *pairs):
        weights, choices = zip(*pairs)
        return self.random.choices(choices, weights)[0]

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def line(self, text):
        self.lines.append(text if text[:1] in "#" else "  " * self.depth + text)

    @contextmanager
    def braces(self, header):
        self.line(f"{header} {{".lstrip())
        self.depth += 1
        yield
        self.depth -= 1
        self.line("}")
