"""The tables. A released migration never changes: add another."""

APPLICATION_ID = int.from_bytes(b"IRRL")

MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE concepts (
            user TEXT NOT NULL, domain TEXT NOT NULL, word TEXT NOT NULL, sense INTEGER NOT NULL,
            body TEXT NOT NULL,      -- JSON, as in an export: the rule, instances and profile
            built_on TEXT NOT NULL,  -- JSON list of the words that the rule names
            origin TEXT NOT NULL,    -- JSON: where the domain's files were
            used INTEGER NOT NULL,   -- greater is more recent
            UNIQUE (user, word, domain, sense))""",
        "CREATE INDEX concepts_by_use ON concepts (used)",
        "CREATE INDEX concepts_by_user ON concepts (user, domain, used)",
        "CREATE INDEX concepts_built_on_others ON concepts (user, domain, built_on) WHERE built_on != '[]'",
        """CREATE TABLE dialogues (
            id INTEGER PRIMARY KEY, user TEXT NOT NULL, domain TEXT NOT NULL, word TEXT NOT NULL,
            sense INTEGER NOT NULL, learner TEXT NOT NULL, started TEXT NOT NULL, finished INTEGER NOT NULL)""",
        "CREATE INDEX dialogues_by_word ON dialogues (user, domain, word, finished)",
        "CREATE INDEX dialogues_by_user ON dialogues (user, id)",
        """CREATE TABLE acts (
            id INTEGER PRIMARY KEY, dialogue INTEGER NOT NULL REFERENCES dialogues,
            said TEXT NOT NULL,      -- as typed
            is_answer INTEGER NOT NULL,
            memo TEXT NOT NULL,      -- JSON: what the lesson needs to come back to this point
            events TEXT NOT NULL,    -- JSON: what the agent said in return
            undo TEXT NOT NULL,      -- JSON: the rows that this act replaced
            undone INTEGER NOT NULL)""",
        "CREATE INDEX acts_by_dialogue ON acts (dialogue)",
        """CREATE TABLE q_values (
            user TEXT NOT NULL, domain TEXT NOT NULL, agent TEXT NOT NULL,
            profile TEXT NOT NULL, state TEXT NOT NULL, action TEXT NOT NULL, value REAL NOT NULL,
            UNIQUE (user, domain, agent, profile, state, action))""",
        "CREATE INDEX q_values_by_agent ON q_values (user, domain, agent)",
        """CREATE TABLE episodes (
            id INTEGER PRIMARY KEY, user TEXT NOT NULL, domain TEXT NOT NULL, agent TEXT NOT NULL,
            steps INTEGER NOT NULL, reward REAL NOT NULL, success INTEGER NOT NULL)""",
        "CREATE INDEX episodes_by_agent ON episodes (user, domain, agent)",
    ),
]
