"""The reader knows these words. Outside a label, only a noun of the prompt may join them."""

import re
from itertools import groupby


def words(text: str) -> frozenset[str]:
    """Split a list of words, in which `_` joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in text.split())


_NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
"""
NUMBER_WORDS = dict(zip(_NUMBER_WORDS.split(), [*range(20), *range(20, 100, 10)], strict=True))

COUNTS = ["", "", "two", "three", "four", "five", "six"]
"""These can follow `all` or `none`, as in `all three`. Each stands at its own value."""

SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
"""These words multiply by a power of ten."""

OPERATORS = {
    phrase: sign
    for sign, phrases in {
        "+": "plus positive",
        "-": "minus negative neg",
        "*": "times multiplied_by x",
        "/": "divided_by over",
        "^": """to_the_power_of to_the_power to_power raised_to raised_to_the_power_of
                raised_to_the_power raised_to_the""",
        "!": "factorial",
        "%": "percent per_cent pct",
        "choose": "choose",
    }.items()
    for phrase in words(phrases)
}

POWERS = {"squared": 2, "cubed": 3}

FUNCTIONS = {
    **dict.fromkeys(words("c choose ncr nck comb combin binom binomial nchoosek"), "binomial"),
    **dict.fromkeys(words("fact factorial"), "factorial"),
    **dict.fromkeys(words("pow power"), "^"),
    **dict.fromkeys(words("ceil ceiling"), "ceil"),
    **dict.fromkeys(words("square_root_of square_root sqrt_of sqrt"), "sqrt"),
    **dict.fromkeys(words("natural_log_of natural_log ln_of ln"), "ln"),
    **{name: name for name in words("floor exp abs")},
    "frac": "/",
}
"""These names are functions when a bracket follows. Roots and logarithms need none."""

EQUATING = words("""
    is equals equal gives giving makes making yields so thus hence therefore i.e ie comes works
    that's thats it's for_a_total_of totals totaling totalling about approx approximately roughly
    rounds because since
""")
"""These words can stand for `=` between two sides of shown work."""

TERMS = words("""
    standard std error errors se s.e sd s.d deviation deviations variance variances covariance
    correlation autocorrelation autocovariance slope residual residuals leverage distance distances
    cook's dissimilarity dissimilarities height statistic stat statistics t_stat t_statistic t_ratio
    t_value f_stat f_statistic f_ratio f_value z_score z_value p_value chi_square chi_squared
    r_square mse rmse mae mape mpe sse ssr sst tss press vif loocv oob pve pca df d.f dof d.o.f
    degree_of_freedom sum_of_squares squared_error mean_square squared_distance squared_units
    squared_errors squared_distances
    square_units bias noise deviance pearson dispersion likelihood log_likelihood loglik log_odds
    odds probability probabilities prob chance proportion share rate frequency severity average avg
    expected expectation predicted predict predicts prediction predictions forecast forecasts
    smoothed weight weighted standardized standardised studentized partial sample stationary
    long_run unconditional conditional cumulative explained explains variation within_cluster
    out_of_bag point_estimate margin_of_error interval confidence upper_limit lower_limit
    upper_bound lower_bound upper_end upper_endpoint upper limit ci critical level significance
    significant reject rejects rejected hypothesis h0 tabled gini index entropy impurity nats bits
    misclassification misclassified accuracy importance penalty objective ridge lasso loading
    loadings principal component components pcs cluster clusters centroid linkage fusion fusions
    merges leaf node terminal split cut cuts cutpoints tree stumps branches regions groups classes
    categories levels dummies dummy lag lags periods ahead neighbors neighbours members items
    rows records values points data votes outliers event events claim claims accident accidents
    deaths policy policies policyholder policyholders insureds people person customers driver
    drivers vehicle vehicles cars exposure exposures premium sales price visits degrees
    increase increases increased rise rises change growth factor multiplier effect
    first prune pruned are_multiplied_by is_multiplied_by
    per each annually per_annum on_average pound pounds
""")
"""These are the subject's own words, which say what a number is or counts."""

_EVERYDAY = words("""
    a an the my our your this that these those there there's here here's it its they they're i we
    you i'd i'll i'm i've we'd we'll you'd you'll im id me let's one_would
    am are was were be been being will would should must could might may can do does did
    have has had get gets got getting gave give go going say says said think thinks thought guess
    guessing believe reckon suppose figure figured calculate calculated computed compute count
    counts counted counting found find make made need needs needed require requires required take
    takes took taken end ends up_with ended come came work worked look looks like seems seem
    use uses used using try tries tried run runs ran consider considers considered evaluate
    evaluates evaluated examine examines examined compare compares compared check checks checked
    test tests tested train trains trained estimate estimates estimated build builds built
    perform performs performed search searches searched visit visits visited save saves saved
    remain remains remaining left survive survives surviving cost costs allow allows allowed
    them answer's answer answers ans
    result results solution response final total sum value number amount ratio
    difference gap saving savings overall altogether all in_all grand_total
    maybe perhaps probably possibly likely hopefully surely definitely certainly obviously clearly
    exactly precisely just only simply actually honestly pretty quite fairly sure around circa ca
    ish or_so rounded round nearest whole well ok okay um umm uh hmm hm hmmm oh ah yes yeah yep
    right correct please thanks thank cheers sorry hi hello lol imo final_answer then now again
    of in on at for to as by with from out if when which what after also way
    model models fit fits fitted fitting refit refits regression regressions subset subsets
    candidate candidates combination combinations possibilities possibility possible option options
    choices ways evaluation evaluations comparison comparisons equation equations
    predictor predictors variable variables feature features parameter parameters coefficient
    coefficients term terms size step steps rung rungs iteration iterations update updates
    configuration configurations observation observations unit units fold folds glm glms ols
    least_squares s time
    different distinct unique separate individual linear feasible estimable eligible valid
    forward forwards backward backwards stepwise exhaustive best selection elimination method
    procedure algorithm path greedy budget analyst actuary cv cross validation validated
    null empty intercept full starting start initial baseline base mean
    including includes included include incl inclusive excluding excludes excluded excl without
    not_counting not_including not_counted not_included ignoring
    aic bic cp rss adjusted adj r_squared adjusted_r2 adj_r2 score
    she he her his their us yourself himself herself let tell far_as turns turn went putting put
    arrive arrives arrived land landed conclude obtain obtained reckoning calculation calculations
    assuming following according plugging simplifying solving solve solves solved calculating
    estimating evaluating testing trying training running searching checking comparing building
    begin begins start starts finish finishes stop stops complete completes reach reaches spend
    spends spent select selects selected pick picks picked chooses chosen keep keeps kept retain
    retains skip skips produce produces generate generates return returns print prints printed
    report reports show shows enumerate enumerates explore explores execute executes involve
    involves list listed afford contain contains exceeds_it_by exceeds_the_budget_by
    formula notes textbook book lecture class calculator computer software script code routine loop
    process approach question problem reasoning same elapsed runtime a_factor_of speedup
    specification specifications covariate covariates regressor regressors nonempty non_empty calls
    trials attempts passes cases sets pairs pairings problems matrices contenders survivors
    finalists leaves nodes splits trees degrees_of_freedom nearest_tenth nearest_hundredth
    good fine great ugh hey dear professor regards personally basically really indeed
    decimal decimals place places dp d.p
""")

WRAPPING = EQUATING | TERMS | _EVERYDAY
"""These words leave the number as it is."""

CURRENCY_SIGNS = "$£€¥₹"

MEASURES = {
    spelling: (kind, spellings.split("/")[0])
    for kind, measures in {
        "money": "dollar/usd/cad/aud/buck/euro/eur/gbp/sterling/yen/jpy/rupee/inr/chf",
        "time": "second/sec minute/mins hour/hr day week month quarter year/yr",
        "length": "inch/inches foot/feet/ft mile cm metre/meter km",
        "weight": "gram kg/kilogram lb tonne",
    }.items()
    for spellings in measures.split()
    for word in spellings.split("/")
    for spelling in (word, f"{word}s")
}
"""Each unit has a kind and a name. Another of the same kind would need converting."""

AFTERWORDS = words("""
    times_as_many times_as_much times_more times_larger times_greater times_bigger times_faster
    times_the_fits times_as_long more more_than extra additional over_budget over_the_budget than
    times_higher times_as_high times_as_large times_as_likely times_the_odds higher
    too_many never not_fitted unseen unfitted skipped missed
    not_significant insignificant do_not_reject don't_reject cannot_reject fail_to_reject
    not_rejected not_an_outlier not_stationary
""")
"""These words leave the number as it is only when they follow it."""

LESSENING = words("fewer fewer_than less less_than")
"""These words turn the sign where an answer can be negative."""

FALLS = words("decrease decreases decreased drop drops fall falls decline reduction lower down")
"""These words may or may not stand for a minus sign."""

FUNCTION_WORDS = words("log log2 log10 logit") | FUNCTIONS.keys() - {"power"}

SCALING = words("""
    hundreds thousands millions billions tens dozen dozens cents half halved twice double doubled
    triple thrice third_of times plus minus negative neg negated opposite divided multiplied square
    squared cube cubed root inverse reciprocal complement absolute magnitude logarithm 000 000s
""").union(SCALES, " ".join(FUNCTION_WORDS).split()) - words("c binomial choose of natural")
"""These words make a number some function of the answer."""

FRACTIONS = words("""
    halves third fourth fifth sixth seventh eighth ninth tenth twelfth hundredth thousandth
""")

DOUBTING = words("""
    not no never cannot dont isnt doesnt cant wont neither nor except but wrong incorrect doubt
    unless or either than mistake instead
""")
"""These words deny a number, or offer another."""

SUBTRAHENDS = words(
    "the a an its our null empty intercept full starting start initial base baseline"
)
"""After `less`, these begin something that is taken away."""

REFUSALS = {
    word: reason
    for reason, refused in {
        "says what the answer is not. Type what it is.": """
            not no never isn't isnt aren't wasn't can't cannot don't doesn't won't neither nor
            except but wrong ≠ != <> /=""",
        "gives a bound, not a number. Type the exact answer.": """
            less less_than fewer fewer_than more more_than greater larger smaller bigger under above
            below least most at_least at_most up_to max min maximum minimum between almost nearly
            exceed exceeds beyond within
            < > <= >= ≤ ≥ ± +/- +-""",
        "can be to base e or to base 10. Use ln, log10 or log2, as in ln(2.5).": "log lg",
        "offers more than one answer. Type just one.": "or either vs versus and",
    }.items()
    for word in words(refused)
}

_KNOWN = WRAPPING.union(AFTERWORDS, LESSENING, OPERATORS, FUNCTIONS, REFUSALS)
_PHRASES = sorted(
    (each for each in _KNOWN if each[0].isalpha() and re.search(r"[ .\d]", each)), reverse=True
)
PHRASE = "|".join(
    "{}(?:{})".format(first, "|".join(re.escape(x[1:]).replace(r"\ ", "[ -]") for x in phrases))
    for first, phrases in groupby(_PHRASES, key=lambda phrase: phrase[0])
)
"""This matches the entries that are more than one word, the longest first."""
