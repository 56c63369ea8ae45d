"""A knowledge base as one user sees it."""

import getpass

from kb.core.text import as_word
from kb.store.database import Database
from kb.store.log import Log
from kb.store.policies import Policies
from kb.store.wordings import Wordings
from kb.store.words import Words


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "me"


class Store:
    def __init__(self, database: Database, user: str | None = None) -> None:
        self.database = database
        self.user = as_word(login_name() if user is None else user, "user name")
        self.words = Words(database, self.user)
        self.log = Log(database, self.user)
        self.policies = Policies(database, self.user)
        self.wordings = Wordings(self.policies)
