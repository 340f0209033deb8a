"""Lists the app's routes, for tests that must cover all of them."""

from itertools import product

from werkzeug.routing import AnyConverter, IntegerConverter


def list_requests(app, **arguments):
    """Return the method, rule and path of every route, for each choice of an `any` converter.

    `arguments` fill the URL variables. Any other is 1 for an integer, and "x" for text.
    """
    requests = []
    for rule in app.url_map.iter_rules():
        if rule.endpoint == "static":
            continue
        choices_by_name = {
            name: _list_choices(converter, arguments.get(name))
            for name, converter in rule._converters.items()
        }
        for values in product(*choices_by_name.values()):
            _, path = rule.build(dict(zip(choices_by_name, values, strict=True)))
            requests += [
                (method, rule, path) for method in sorted(rule.methods - {"HEAD", "OPTIONS"})
            ]
    return requests


def _list_choices(converter, value):
    if isinstance(converter, AnyConverter):
        return sorted(converter.items)
    if value is not None:
        return [value]
    return [1 if isinstance(converter, IntegerConverter) else "x"]
