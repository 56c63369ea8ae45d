"""Makes the sketches that the shipped domains come with: python -m chatbot.learners.rules.shipping."""

from chatbot.learners.rules.agent import RuleAgent
from kb.core.progress import quietly
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.rules.sample import SKETCHES, ship

DOMAINS = ("blocks", "rota", "seating")

if __name__ == "__main__":
    for name in DOMAINS:
        domain = open_domain(Setup(name))
        (domain.folder / SKETCHES).unlink(missing_ok=True)
        ship(domain.vocabulary, RuleAgent(domain, 0).prepare(quietly).spans)
