"""A question put another way, for someone who asks what it means."""

from chatbot.learners.rules.inquiry import Inquiry
from chatbot.learners.rules.remarks import put_generally
from chatbot.learners.rules.verdict import contrasts
from kb.rules.forms import Known
from kb.rules.reasons import explanation
from sessions.protocol.acts import Question
from sessions.protocol.events import Event, Note, Shown


def rephrased(word: str, question: Question, inquiry: Inquiry) -> list[Event]:
    domain, rule = inquiry.pool.domain, question.rule or inquiry.rivals.favourite
    events: list[Event]
    if question.rule:
        said = question.rule.meaning.english() if isinstance(question.rule, Known) else question.rule.english()
        events = [Note(put_generally(word, said))]
        captions = "That is true here", f'It is false here. Say yes if nothing like this could be "{word}"'
    else:
        described = f" {domain.describe(question.scene)}" if question.scene else ""
        events = [Note(f'Would you call the scene on screen "{word}"?{described}')]
        captions = "By my guess so far, this would be one", "and this would not"
    for member, miss in contrasts(inquiry, rule, 1) if rule else []:
        events.append(Shown(captions[0], member))
        if miss and rule:
            events.append(Shown(captions[1], miss, explanation(domain, rule, miss).marked))
    return events
