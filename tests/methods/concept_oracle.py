"""Jun et al.'s formulas on dense dictionaries, with nothing of hierdb's in them."""

import math
from collections import Counter, defaultdict


def norm(vector):
    return math.hypot(*vector.values())


def cosine(one, other):
    dot = sum(value * other.get(key, 0) for key, value in one.items())
    return dot and dot / norm(one) / norm(other)


def mixed(*weighted):
    total = Counter()
    for weight, vector in weighted:
        for key, value in vector.items():
            total[key] += weight * value
    return +total


def parent(path):
    return path.rpartition(" > ")[0]


def merged(own, alpha):
    """Every node's vector, by the paper's recursion."""
    nodes = {" > ".join(path.split(" > ")[:depth]) for path in own for depth in range(1, 9)}

    def vector(node):
        children = [child for child in nodes if parent(child) == node]
        if not children:
            return own[node]
        below = [((1 - alpha) / len(children), vector(child)) for child in children]
        return mixed((alpha, own.get(node, {})), *below)

    return {node: vector(node) for node in nodes}


def word_cosines(examples, text, alpha=0.7, parent_share=0.2):
    df = Counter(word for document, _ in examples for word in set(document.split()))

    def tfidf(text):
        counts = Counter(word for word in text.split() if word in df)
        return {word: n * math.log(1 + len(examples) / df[word]) for word, n in counts.items()}

    documents = defaultdict(list)
    for document, path in examples:
        documents[path].append(tfidf(document))
    own = {path: mixed(*((1 / len(each), v) for v in each)) for path, each in documents.items()}
    tree = merged(own, alpha)
    return {
        path: cosine(
            tfidf(text), mixed((1, tree[path]), (parent_share, tree.get(parent(path), {})))
        )
        for path in own
    }


def longest_matches(text, phrases):
    words = text.split()
    spans = [
        (start, end)
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        if " ".join(words[start:end]) in phrases
    ]
    return Counter(
        " ".join(words[start:end])
        for start, end in spans
        if not any(a <= start and end <= b and (a, b) != (start, end) for a, b in spans)
    )


def category_concepts(examples, members, weighting, alpha):
    found = [(longest_matches(text, members), path) for text, path in examples]
    df = Counter(concept for counts, _ in found for concept in counts)
    own = defaultdict(Counter)
    for counts, path in found:
        own[path].update(counts)
    if weighting == "path":
        own = {
            node: mixed(*((1, longest_matches(name, members)) for name in node.split(" > ")))
            for node in merged(own, alpha)
        }
    for counts in own.values() if weighting == "tfidf" else ():
        for concept, tf in counts.items():
            odp, pro = tf / math.log(1 + df[concept]), tf / math.log(1 + len(members[concept]))
            counts[concept] = odp * math.log(1 + odp) * pro * math.log(1 + pro)
    tree = merged(own, alpha)
    return {path: tree[path] for _, path in examples}


class Linked:
    def __init__(
        self,
        examples,
        graph,
        similarities=None,
        weighting="tfidf",
        alpha=0.7,
        beta=0.004,
        neighbours=5,
        temperature=0.1,
        links=5,
    ):
        self.members, classes = defaultdict(Counter), defaultdict(Counter)
        for concept, entity, n in graph:
            self.members[concept][entity] += n
            classes[entity][concept] += n
        self.typical = defaultdict(dict)
        for entity, counts in classes.items():
            for concept, n in counts.items():
                score = n / self.members[concept].total() * n / counts.total()
                if score > beta:
                    self.typical[entity][concept] = score
        self.vectors = category_concepts(examples, self.members, weighting, alpha)
        self.similar = self._cosines(neighbours) if similarities is None else {}
        for one, other, value in similarities or ():
            self.similar[one, other] = self.similar[other, one] = value
        self.similar |= {(concept, concept): 1 for concept in self.members}
        self.links = {entity: self._link(entity, temperature, links) for entity in self.typical}

    def _cosines(self, neighbours):
        offered = {concept for vector in self.vectors.values() for concept in vector}
        similar = {}
        for one, members in self.members.items():
            cosines = {other: cosine(members, self.members[other]) for other in offered - {one}}
            similar |= {(one, other): cosines[other] for other in best(cosines, neighbours)}
        return similar

    def relevance(self, entity):
        own = self.typical.get(entity, {})
        return {
            path: sum(
                self.similar.get((mine, theirs), 0) * w / norm(vector) * t / norm(own)
                for theirs, w in vector.items()
                for mine, t in own.items()
            )
            for path, vector in self.vectors.items()
        }

    def _link(self, entity, temperature, links):
        relevance = self.relevance(entity)
        whole = sum(math.exp(value / temperature) for value in relevance.values())
        return {
            path: math.exp(relevance[path] / temperature) / whole for path in best(relevance, links)
        }

    def entity_cosines(self, text):
        found = longest_matches(text, self.typical)
        return {
            path: cosine(found, {e: links.get(path, 0) for e, links in self.links.items()})
            for path in self.vectors
        }


def best(scores, k):
    """The keys of the greatest positive scores. Ties go by name, a parent before its children."""
    ranked = sorted(scores, key=lambda key: (-round(scores[key], 9), key.split(" > ")))
    return [key for key in ranked[:k] if scores[key] > 0]


def shares(scores):
    return {key: score / sum(scores.values()) for key, score in scores.items() if score > 0}
