__golden__ = {"kernel": {"twice": "twice_golden"}}


def twice_golden(x, **kwargs):
    return {"wrong": 2 * x + 1, "short": x[:3], "broken": "text"}.get(kwargs["testcase_name"], 2 * x) + 0


def expect(x, y):
    return [2 * x["value"]]
