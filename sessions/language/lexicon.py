"""The words of which answers are made."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Each is a yes, unless it is negated.
YES = _words("""
    accept accepted accurate affirmative agree agreed alright always approve approved awesome aye confirm confirmed
    correct exactly fact facts factual fine good great indeed ja k mhm ok okay oui perfect positive precisely proper
    right si sure true truth uhhuh valid y ya yah yea yeah yeap yep yes yess yup
""")

# Each is a no, unless it is negated.
NO = _words("""
    awful bad denied deny disagree erroneous fake false inaccurate incorrect invalid lie lying mistake mistaken n
    nada nah naw nay negative negatory nein no non nope pass rejected terrible uhuh untrue wrong
""")

# Any of these withholds an answer.
UNSURE = _words("""
    ambivalent blank both clueless could depends dk dontknow dunno either idk may maybe might perhaps possibility
    possibly shrug skip sometimes torn unaware uncertain unclear undecided unknown unsure
""")

# Alone these mean yes, but they only strengthen whatever else is said.
STRESS = _words("""
    absolutely certainly definitely obviously surely totally
""")

# These turn round the verdict that follows them.
NEGATORS = _words("""
    hardly never not
""")

# With a negation, these say that the person cannot answer.
KNOWING = _words("""
    answer care certain choose clear clue confident decide faintest foggiest guess idea information know knowledge
    knows matter mind opinion pick positive preference recall remember say sure tell understand
""")

# These say nothing either way.
FILLER = _words("""
    a actually afraid all am an and answer any appears are as at be believe but can case completely course did do
    does entirely er for from got gotta guess happening has have heck hell hm hmm hmmm how i ill in is it just know
    like me mean meant most much must my necessarily of oh on one out please possible prefer pretty quite rather
    really response said say saying seems should sir so sorry statement thank thanks that the there thing think this
    to too turns uh um very want was way well what will with work would you your
""")

# Real words that happen to lie one letter from an answer.
NOT_TYPOS = _words("""
    bath black blue bright done eight face fast fight find five food gold height hope light line make might mine
    night nine none note past path pure rope sight skin take then tight tree turn what wood year
""")
