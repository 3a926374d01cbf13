"""Results that come a page at a time."""

from workarena_pp.tools.tool import Arguments, InvalidCall, Parameter, WholeNumber, optional


def page_parameter(size: int) -> Parameter:
    return optional(f"Which page of {size} results to return. The first is 1.", WholeNumber)


def paged(total: int, size: int, given: Arguments) -> tuple[slice, dict[str, int]]:
    """The slice of the page asked for, and the `total`, `page` and `pages` that go into the result."""
    page, pages = given.get("page", 1), max(1, -(-total // size))
    if not 1 <= page <= pages:
        raise InvalidCall(f"page must be between 1 and {pages}.")
    return slice((page - 1) * size, page * size), {"total": total, "page": page, "pages": pages}
