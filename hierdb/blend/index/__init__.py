"""The stored weights in memory. Nothing here knows how one comes about: it looks up and sums.

postings -> retrieval -> signals -> reranker -> answers
"""
