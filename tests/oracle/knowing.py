"""What a reader of the oracle's thoughts knows while one page is before them."""

import pickle


def with_page(noted, page):
    """A copy of the `Knowledge` that knows the page too. Pickling is much quicker than `deepcopy`."""
    known = pickle.loads(pickle.dumps(noted))
    known.learn(page)
    return known
