"""A template gives Scholar, Engineer and Muse, in that order, one question to keep in mind."""

TEMPLATES = {
    "code-review": (
        "What do the docs, known issues and good practice say?",
        "Is it correct and secure?",
        "Is it pleasant to read and use, and well named?",
    ),
    "investment": (
        "What do the fundamentals, market and news show?",
        "What is the risk to the portfolio, scenario by scenario?",
        "What story is the crowd telling, and what if it is wrong?",
    ),
    "architecture": (
        "Who has solved this, with what measured results?",
        "How does it scale, and at what price?",
        "Is it simple enough to enjoy working in?",
    ),
    "research": (
        "What do the papers and a deep search find?",
        "Do the method and data hold?",
        "What does it mean in plain words, and what is missing?",
    ),
    "decision": (
        "What happened to others who chose each way?",
        "Which option wins on weighted criteria and expected value?",
        "How will it feel, now and in five years?",
    ),
}
