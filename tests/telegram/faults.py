def once(happening, when):
    """A fault that strikes the first request for which `when` holds."""
    struck = []

    def strike(method, parameters):
        if not struck and when(method, parameters.get("text", "")):
            struck.append(method)
            if isinstance(happening, Exception):
                raise happening
            return happening
        return None

    strike.struck = struck
    return strike
