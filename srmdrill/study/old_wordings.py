"""How the built-in pools of srmdrill 0.2 were worded, wherever they differ now.

Its progress files give a statement by number, so these are needed to show what was asked.
"""

STEMS = {
    "autoregression/identifying": [
        ("An actuary is choosing and checking a model for a time series of `T` observations."),
        (
            "An analyst uses sample autocorrelations, fitted models and unit root tests to "
            "study insurance time series, each of length `T`."
        ),
    ],
    "glm/family-ideas": [
        (
            "An actuary is choosing the response distribution and the link function of a "
            "generalized linear model (GLM)."
        ),
        (
            "A generalized linear model (GLM) is to be specified, with a response from the "
            "linear exponential family."
        ),
    ],
    "multiple/fit-ideas": [
        (
            "An actuary fits a linear regression of claim costs on `k` predictors and an "
            "intercept, by least squares, to `n` policies. There are no interactions or powers "
            "unless a statement says so."
        ),
        (
            "A multiple linear regression with an intercept and `k` predictors is fitted by "
            "ordinary least squares to `n` observations. Unless stated otherwise, each "
            "predictor enters as one linear term."
        ),
    ],
    "shrinkage/penalty-ideas": [
        (
            "An actuary fits ridge regression and the lasso to standardized predictors. Each is "
            "written either with a penalty weight `lambda` or with a budget `s` on the size of "
            "the coefficients. Unless stated otherwise, the least squares fit is unique."
        ),
        (
            "Ridge regression and the lasso are applied to standardized predictors, either with "
            "tuning parameter `lambda` or as a minimization of the RSS subject to a budget "
            "`s`. Unless stated otherwise, least squares has a unique solution."
        ),
    ],
    "shrinkage/reduction-ideas": [
        (
            "An actuary has `n` observations on `p` standardized predictors. The methods "
            "considered include principal components regression (PCR) and partial least squares "
            "(PLS), each with `M` components."
        ),
        (
            "A response is modeled from `p` standardized predictors and `n` observations. Where "
            "principal components regression (PCR) or partial least squares (PLS) is used, `M` "
            "is the number of components."
        ),
    ],
    "validation/holding-out": [
        (
            "An actuary with `n` observations estimates a model's test error by the validation "
            "set approach, by `k`-fold cross-validation, and by leave-one-out cross-validation "
            "(LOOCV)."
        ),
        (
            "Three estimates of test error are compared on `n` policies: one from a single "
            "validation set, one from `k`-fold cross-validation, and one from leave-one-out "
            "cross-validation (LOOCV)."
        ),
    ],
    "validation/in-practice": [
        (
            "An actuary uses cross-validation, including leave-one-out cross-validation "
            "(LOOCV), to compare and assess predictive models."
        ),
        (
            "An insurer's candidate models are tuned and assessed by `k`-fold cross-validation "
            "and by leave-one-out cross-validation (LOOCV)."
        ),
    ],
}

STATEMENTS = {
    "accuracy/classifiers": {
        ("overlap", "true", 1): (
            "Where the classes overlap in their predictor values, even the Bayes classifier "
            "makes some errors."
        ),
        ("overlap", "false", 1): (
            "The Bayes classifier never makes errors, even where the classes overlap in their "
            "predictor values."
        ),
    },
    "accuracy/kinds-of-learning": {
        ("regression-or-classification", "true", 1): (
            "Predicting the dollar cost of a claim from region and vehicle type is a regression "
            "problem, although both predictors are categorical."
        ),
        ("parametric-form", "true", 2): (
            "A regression of claim costs on age, age squared and age cubed is parametric, "
            "although the fitted relationship is curved."
        ),
    },
    "autoregression/identifying": {
        ("residual-check", "true", 2): (
            "Strong autocorrelation in the residuals of an AR(1) fit shows that the model has "
            "missed a pattern."
        ),
        ("residual-check", "false", 2): (
            "Strong autocorrelation in the residuals of an AR(1) fit shows that the model has "
            "captured the pattern."
        ),
    },
    "autoregression/properties": {
        ("intervals-level-off", "false", 1): (
            "With `beta1 = 0.7`, prediction intervals widen with the horizon, and do so without "
            "limit."
        ),
    },
    "binary/logit-ideas": {
        ("fitted-range", "true", 2): (
            "A logit model never gives a negative fitted probability, even where its linear "
            "predictor is negative."
        ),
    },
    "cluster/in-practice": {
        ("outliers-distort", "true", 1): (
            "A few policies with extreme values can pull a K-means centroid far from the rest "
            "of its cluster."
        ),
        ("outliers-distort", "true", 2): (
            "One extreme customer can end up as a K-means cluster by itself, leaving fewer "
            "clusters for everyone else."
        ),
        ("try-several", "true", 1): (
            "Segments that recur under several linkages and on several subsets of the data "
            "deserve more trust than those that appear once."
        ),
        ("try-several", "true", 2): (
            "The actuary should try several reasonable dissimilarities and linkages, as no one "
            "choice is best for all data."
        ),
        ("try-several", "false", 1): (
            "Segments that appear under just one linkage and on one subset of the data deserve "
            "as much trust as those that recur."
        ),
        ("try-several", "false", 2): (
            "The actuary should keep to Euclidean distance and complete linkage, as that choice "
            "is best for all data."
        ),
    },
    "cluster/k-means": {
        ("k-in-advance", "true", 2): (
            "To compare four segments with five, the algorithm has to be run separately for "
            "each number."
        ),
        ("partition", "false", 1): ("An observation near a boundary ends in two clusters."),
        ("partition", "false", 2): (
            "A policyholder far from all the others is left out of every cluster."
        ),
    },
    "cluster/trees-and-cuts": {
        ("nesting-can-mislead", "true", 2): (
            "When the natural groupings are not nested, hierarchical clustering can do worse "
            "than K-means for a given number of clusters."
        ),
        ("greedy-fusions", "false", 2): (
            "Each fusion is chosen by looking ahead, so as to make the sum of all the later "
            "heights least."
        ),
    },
    "diagnostics/collinearity-ideas": {
        ("prediction-survives", "false", 1): (
            "Two predictors are very highly correlated. Predictions for new policies that "
            "follow the same pattern must be imprecise because the two coefficients are "
            "imprecise."
        ),
    },
    "diagnostics/data-ideas": {
        ("missing-by-response", "false", 1): (
            "Policyholders with the largest losses are the least likely to answer a survey of "
            "losses. A regression on those who answer is unbiased so long as the sample is "
            "huge."
        ),
        ("extrapolation", "true", 2): (
            "A high `R^2` over a narrow range of a predictor gives no assurance that the fitted "
            "line holds far outside that range."
        ),
        ("extrapolation", "false", 2): (
            "A high `R^2` over a narrow range of a predictor gives good assurance that the "
            "fitted line holds far outside that range."
        ),
    },
    "diagnostics/influence-ideas": {
        ("leverages-total", "true", 1): (
            "With no exact collinearity, the leverages always add up to `k + 1`."
        ),
        ("leverages-total", "false", 1): (
            "With no exact collinearity, the leverages always add up to 1."
        ),
        ("handling-outliers", "true", 1): (
            "A very large claim is checked and found to be genuine. A sound next step is to fit "
            "the model with and without it and report the difference."
        ),
        ("handling-outliers", "true", 2): (
            "A standardized residual above 3 is a reason to investigate the observation, which "
            "may point to a missing predictor."
        ),
        ("handling-outliers", "false", 1): (
            "A very large claim is checked and found to be genuine. A sound next step is to "
            "delete it without comment, since it breaks the model's assumptions."
        ),
        ("handling-outliers", "false", 2): (
            "A standardized residual above 3 is a reason to conclude that the observation was "
            "recorded wrongly and must be removed."
        ),
    },
    "diagnostics/residual-ideas": {
        ("funnel-plot", "false", 1): (
            "Residuals that fan out as the fitted values increase are a sign of collinearity "
            "among the predictors."
        ),
        ("breusch-pagan-method", "true", 2): (
            "With three variables thought to drive the variance, the Breusch-Pagan statistic is "
            "compared with a chi-square distribution that has 3 degrees of freedom."
        ),
        ("breusch-pagan-method", "false", 2): (
            "With three variables thought to drive the variance, the Breusch-Pagan statistic is "
            "compared with a chi-square distribution that has `n - 4` degrees of freedom."
        ),
        ("tracking-residuals", "true", 2): (
            "Residuals that switch sign from one month to the next far more often than chance "
            "would allow point to negative autocorrelation."
        ),
        ("tracking-residuals", "false", 2): (
            "Residuals that switch sign from one month to the next far more often than chance "
            "would allow point to positive autocorrelation."
        ),
    },
    "ensemble/bagging": {
        ("no-single-diagram", "true", 1): (
            "A bagged model of 500 trees is harder to explain to a regulator than one pruned tree."
        ),
        ("no-single-diagram", "false", 1): (
            "A bagged model of 500 trees is as easy to explain to a regulator as one pruned "
            "tree, since it too is one small diagram."
        ),
    },
    "ensemble/forests": {
        ("tree-uses-many", "true", 2): (
            "Even with `m = 1`, one tree of the forest can involve several predictors and their "
            "interactions."
        ),
        ("bagging-is-special-case", "false", 2): (
            "Boosting is the special case of a random forest in which `m = p`."
        ),
        ("few-relevant", "true", 1): (
            "If only 3 of 200 predictors are related to claims, a very small `m` can predict "
            "worse than a larger one."
        ),
        ("few-relevant", "true", 2): (
            "The best `m` depends on the data, and can be chosen by comparing estimates of test "
            "error."
        ),
        ("few-relevant", "false", 2): (
            "The best `m` is always the smallest, since test error falls whenever the trees "
            "become less alike."
        ),
    },
    "glm/deviance-ideas": {
        ("deviance-residuals-add", "true", 2): (
            "A deviance residual always has the same sign as the observed response less the "
            "fitted mean."
        ),
    },
    "glm/family-ideas": {
        ("cumulant-derivatives", "true", 1): (
            "For a density proportional to `exp((y * theta - b(theta)) / phi)`, the mean is the "
            "first derivative of `b(theta)`."
        ),
        ("cumulant-derivatives", "false", 1): (
            "For a density proportional to `exp((y * theta - b(theta)) / phi)`, the mean is "
            "`phi` times the first derivative of `b(theta)`."
        ),
        ("weights-for-averages", "true", 2): (
            "In a severity GLM, an average of 100 claims should get a larger prior weight than "
            "an average of 4 claims."
        ),
        ("weights-for-averages", "false", 2): (
            "In a severity GLM, an average of 100 claims should get the same prior weight as an "
            "average of 4 claims."
        ),
    },
    "knn/neighbors": {
        ("choosing-k", "true", 2): (
            "The `K` that gives the lowest test error depends on the data, and need not be the "
            "smallest or the largest."
        ),
        ("choosing-k", "false", 2): (
            "The `K` that gives the lowest test error does not depend on the data, as the "
            "largest always averages away the most noise."
        ),
    },
    "multiple/fit-ideas": {
        ("r2-never-falls", "false", 1): (
            "If a column of random numbers is added as a predictor, the training `R^2` may "
            "fall, because the column is noise."
        ),
        ("size-is-not-importance", "true", 1): (
            "Vehicle count has a coefficient of 300, and annual mileage has one of 0.02. These "
            "figures alone do not show which is the more important predictor."
        ),
        ("size-is-not-importance", "false", 1): (
            "Vehicle count has a coefficient of 300, and annual mileage has one of 0.02. These "
            "figures alone show that vehicle count is the more important predictor."
        ),
        ("association-not-cause", "true", 1): (
            "In observational data, policies with a telematics device have significantly lower "
            "costs, given the other predictors. This leaves open whether fitting a device would "
            "lower a driver's costs."
        ),
        ("association-not-cause", "true", 2): (
            "A significant coefficient in a model fitted to an insurer's past records can arise "
            "with no causal link from the predictor to the response."
        ),
        ("association-not-cause", "false", 1): (
            "In observational data, policies with a telematics device have significantly lower "
            "costs, given the other predictors. This establishes that fitting a device would "
            "lower a driver's costs."
        ),
        ("association-not-cause", "false", 2): (
            "A significant coefficient in a model fitted to an insurer's past records is proof "
            "of a causal link from the predictor to the response."
        ),
    },
    "multiple/test-ideas": {
        ("not-rejected-not-zero", "true", 1): (
            "In a small portfolio, a predictor's p-value is 0.40. Its true coefficient could "
            "still be large enough to matter."
        ),
        ("not-rejected-not-zero", "true", 2): (
            "Failing to reject the hypothesis that a slope is 0 means that the data are "
            "consistent with a slope of 0."
        ),
        ("not-rejected-not-zero", "false", 1): (
            "In a small portfolio, a predictor's p-value is 0.40. Its true coefficient has been "
            "shown to be too small to matter."
        ),
        ("not-rejected-not-zero", "false", 2): (
            "Failing to reject the hypothesis that a slope is 0 means that the data have "
            "established a slope of 0."
        ),
        ("partial-correlation-sign", "false", 2): (
            "A predictor's partial correlation with the response, given the others, can be "
            "found from the residual degrees of freedom and its variance inflation factor."
        ),
    },
    "pca/variance-explained": {
        ("no-accepted-rule", "true", 2): (
            "Two analysts who read the same scree plot can reasonably keep different numbers of "
            "components."
        ),
        ("no-accepted-rule", "false", 2): (
            "Two analysts who read the same scree plot correctly must keep the same number of "
            "components."
        ),
    },
    "select/best-subset-ideas": {
        ("search-infeasible", "true", 1): (
            "With 60 candidate rating variables, fitting every subset is out of reach, but a "
            "forward stepwise search is quick."
        ),
        ("search-infeasible", "true", 2): (
            "An actuary who lacks the computing time to fit every subset of 50 predictors can "
            "cut the work greatly by switching to a stepwise search."
        ),
        ("search-infeasible", "false", 1): (
            "With 60 candidate rating variables, fitting every subset is about as quick as a "
            "forward stepwise search."
        ),
        ("search-infeasible", "false", 2): (
            "An actuary who lacks the computing time to fit every subset of 50 predictors would "
            "gain little by switching to a stepwise search."
        ),
        ("same-size-agreement", "true", 2): (
            "If the winner of each size is picked by `C_p` in place of RSS, the list of winners "
            "stays the same."
        ),
        ("deviance-for-rss", "true", 2): (
            "Best subset selection extends to models fitted by maximum likelihood, with "
            "deviance in the role of RSS."
        ),
    },
    "select/criteria-ideas": {
        ("criteria-need-no-nesting", "true", 1): (
            "One model uses age and territory, and another uses mileage, vehicle value and "
            "credit score. AIC can compare them although neither is nested in the other."
        ),
    },
    "select/searches-compared": {
        ("greedy-can-miss", "true", 2): (
            "Forward selection takes the best available step each time, yet it can miss the "
            "three-predictor model with the lowest training RSS among 10 candidates."
        ),
        ("directions-disagree", "true", 1): (
            "Two actuaries search the same 10 candidates, one forward and one backward. Their "
            "four-predictor models can differ even though neither made an error."
        ),
        ("directions-disagree", "false", 1): (
            "Two actuaries search the same 10 candidates, one forward and one backward. Their "
            "four-predictor models can differ only if one of them made an error."
        ),
        ("same-full-model", "true", 1): (
            "When all `p` predictors are in, the three methods must have the same training RSS, "
            "regardless of the paths taken."
        ),
        ("uncorrelated-agree", "false", 2): (
            "In a designed study whose predictors are exactly uncorrelated in the sample, "
            "forward selection may even so miss the subset of each size with the lowest RSS."
        ),
    },
    "shrinkage/reduction-ideas": {
        ("who-uses-response", "true", 1): (
            "If the response is changed from claim counts to claim costs, with the same "
            "predictor data, the PCR directions do not change."
        ),
        ("who-uses-response", "true", 2): (
            "Of PCR and PLS, only PLS uses the response to construct its components."
        ),
        ("who-uses-response", "false", 1): (
            "If the response is changed from claim counts to claim costs, with the same "
            "predictor data, the PLS directions cannot change."
        ),
        ("who-uses-response", "false", 2): (
            "Of PCR and PLS, only PCR uses the response to construct its components."
        ),
        ("components-keep-predictors", "true", 1): (
            "An insurer that adopts PCR with 3 components of 30 predictors will generally still "
            "have to collect all 30."
        ),
        ("components-keep-predictors", "true", 2): (
            "PCR reduces the number of coefficients to be fitted, but it does not select among "
            "the original predictors."
        ),
        ("components-keep-predictors", "false", 1): (
            "An insurer that adopts PCR with 3 components of 30 predictors will generally have "
            "to collect only 3 of the 30."
        ),
        ("components-keep-predictors", "false", 2): (
            "PCR reduces the number of coefficients to be fitted by discarding the least useful "
            "of the original predictors."
        ),
        ("all-components", "true", 1): (
            "With `M = p < n` and no exact collinearity, PCR gives the same fitted values as "
            "least squares on the original predictors."
        ),
        ("all-components", "true", 2): (
            "When the least squares fit is unique, PCR with `M < p` never has a lower training "
            "RSS than that fit."
        ),
        ("all-components", "false", 1): (
            "With `M = p < n` and no exact collinearity, PCR gives a lower training RSS than "
            "least squares on the original predictors."
        ),
        ("all-components", "false", 2): (
            "When the least squares fit is unique, PCR with `M < p` can have a lower training "
            "RSS than that fit if the predictors are collinear."
        ),
        ("more-components", "true", 1): (
            "Moving from 2 to 8 components in PCR tends to lower the bias of the predictions "
            "and to raise their variance."
        ),
        ("more-components", "true", 2): (
            "An actuary who believes that a PCR model is overfitting should try a smaller `M`."
        ),
        ("more-components", "false", 1): (
            "Moving from 2 to 8 components in PCR tends to lower the variance of the "
            "predictions and to raise their bias."
        ),
        ("more-components", "false", 2): (
            "An actuary who believes that a PCR model is overfitting should try a larger `M`."
        ),
        ("low-variance-signal", "true", 1): (
            "If the first two principal components hold 95% of the predictors' variance, PCR "
            "with `M = 2` may still explain little of a response that least squares explains "
            "well."
        ),
        ("low-variance-signal", "false", 1): (
            "If the first two principal components hold 95% of the predictors' variance, PCR "
            "with `M = 2` must explain at least 95% as much of the response as least squares "
            "does."
        ),
        ("pls-first-weights", "true", 1): (
            "The first PLS direction weights each predictor in proportion to its slope in a "
            "simple regression of the response on that predictor."
        ),
        ("pls-first-weights", "true", 2): (
            "A predictor whose sample correlation with the response is 0 always gets zero "
            "weight in the first PLS direction."
        ),
        ("pls-first-weights", "false", 1): (
            "The first PLS direction weights each predictor in proportion to its slope in the "
            "multiple regression of the response on all the predictors."
        ),
        ("pls-first-weights", "false", 2): (
            "A predictor whose sample correlation with the response is 0 gets a large weight in "
            "the first PLS direction if it is highly correlated with other predictors."
        ),
        ("uncorrelated-components", "true", 1): (
            "When a PCR model grows from 3 components to 4, the coefficients of the first 3 "
            "components stay the same."
        ),
        ("uncorrelated-components", "true", 2): (
            "The components used in PCR are uncorrelated in the training data, regardless of "
            "how collinear the predictors are."
        ),
        ("uncorrelated-components", "false", 1): (
            "When a PCR model grows from 3 components to 4, the coefficients of the first 3 "
            "components generally change."
        ),
        ("uncorrelated-components", "false", 2): (
            "The components used in PCR are uncorrelated in the training data only when the "
            "predictors are uncorrelated too."
        ),
        ("pls-no-guarantee", "true", 1): (
            "When each has `M` tuned by cross-validation, either PCR or PLS may have the lower "
            "test error."
        ),
        ("pls-no-guarantee", "true", 2): (
            "Compared with PCR at the same `M`, PLS can reduce bias, but it can also increase "
            "variance."
        ),
        ("pls-no-guarantee", "false", 1): (
            "When each has `M` tuned by cross-validation, PLS always has a test error at least "
            "as low as that of PCR."
        ),
        ("pls-no-guarantee", "false", 2): (
            "Compared with PCR at the same `M`, PLS can reduce bias, and it cannot increase "
            "variance."
        ),
    },
    "simple/inference-ideas": {
        ("width-in-the-limit", "false", 2): (
            "With millions of observations, a 95% prediction interval for one new claim has a "
            "half-width close to 0, since the line is known almost exactly."
        ),
    },
    "single-tree/impurity": {
        ("same-class-leaves", "true", 2): (
            "Dividing a node into leaves with lapse rates of 5% and 40% improves purity, though "
            "both predict renewal."
        ),
        ("entropy-not-negative", "true", 1): (
            "Entropy is never negative, although the logarithms of the class shares can be."
        ),
        ("gini-and-entropy-agree", "true", 1): (
            "The Gini index and entropy tend to favor similar splits, but they do not always "
            "choose the same one."
        ),
    },
    "single-tree/pruning": {
        ("grow-then-prune", "true", 2): (
            "Stopping as soon as no split lowers the RSS by a set amount may miss valuable "
            "splits further down."
        ),
    },
    "single-tree/versus-linear": {
        ("no-sure-winner", "true", 1): ("Neither method has the lower test error on all problems."),
        ("no-sure-winner", "false", 1): (
            "The more flexible method has the lower test error on all problems."
        ),
        ("easy-to-explain", "true", 1): (
            "A small tree can be shown to underwriters as a diagram, and applied with no "
            "arithmetic."
        ),
        ("easy-to-explain", "false", 1): (
            "A small tree can be applied by underwriters only after they add up a coefficient "
            "for each split."
        ),
    },
    "smoothing/methods": {
        ("average-length", "true", 2): (
            "After a lasting jump in claim counts, a short moving average reaches the new level "
            "sooner than a long one."
        ),
        ("average-length", "false", 2): (
            "After a lasting jump in claim counts, a long moving average reaches the new level "
            "sooner than a short one."
        ),
        ("fixed-or-adaptive", "true", 1): (
            "If the seasonal pattern of claims is slowly changing, seasonal exponential "
            "smoothing can follow it better than fixed seasonal effects can."
        ),
        ("fixed-or-adaptive", "false", 1): (
            "If the seasonal pattern of claims is slowly changing, fixed seasonal effects can "
            "follow it better than seasonal exponential smoothing can."
        ),
        ("trigonometric-terms", "true", 1): (
            "A seasonal wave of known period, but unknown amplitude and phase, can be fitted by "
            "linear regression on a sine and a cosine."
        ),
    },
    "validation/holding-out": {
        ("split-matters", "true", 2): (
            "Two actuaries who each split the same claims at random into training and "
            "validation halves may favor different models."
        ),
        ("split-matters", "false", 2): (
            "Two actuaries who each split the same claims at random into training and "
            "validation halves will always favor the same model."
        ),
        ("loocv-repeatable", "true", 1): (
            "For a least squares model, running LOOCV twice on the same data always gives the "
            "same estimate."
        ),
        ("loocv-repeatable", "true", 2): (
            "Of the validation set approach, 10-fold cross-validation and LOOCV on a large "
            "sample, only LOOCV involves no random choice of which observations are held out "
            "together."
        ),
        ("loocv-repeatable", "false", 1): (
            "For a least squares model, running LOOCV twice on the same data usually gives two "
            "different estimates."
        ),
        ("loocv-repeatable", "false", 2): (
            "The validation set approach, 10-fold cross-validation and LOOCV on a large sample "
            "all involve a random choice of which observations are held out together."
        ),
        ("loocv-least-bias", "true", 1): (
            "As an estimate of the full-data model's test error, LOOCV tends to have less bias "
            "than 5-fold cross-validation."
        ),
        ("loocv-least-bias", "false", 1): (
            "As an estimate of the full-data model's test error, LOOCV tends to have more bias "
            "than 5-fold cross-validation."
        ),
        ("overlapping-fits", "true", 1): (
            "The models fitted in LOOCV tend to be more highly correlated with one another than "
            "those fitted in 5-fold cross-validation."
        ),
        ("overlapping-fits", "true", 2): (
            "The fits in LOOCV are far from independent, because their training sets are almost "
            "the same."
        ),
        ("overlapping-fits", "false", 1): (
            "The models fitted in LOOCV tend to be less highly correlated with one another than "
            "those fitted in 5-fold cross-validation."
        ),
        ("overlapping-fits", "false", 2): (
            "The fits in LOOCV are nearly independent, because each is scored on a different "
            "observation."
        ),
        ("number-of-fits", "true", 1): (
            "With 2,000 policies and no shortcut, LOOCV takes 200 times as many fits as 10-fold "
            "cross-validation."
        ),
        ("number-of-fits", "false", 1): (
            "With 2,000 policies and no shortcut, LOOCV takes 10 times as many fits as 10-fold "
            "cross-validation."
        ),
        ("loocv-as-folds", "true", 1): (
            "LOOCV is what `k`-fold cross-validation becomes when `k` is set to `n`."
        ),
        ("loocv-as-folds", "true", 2): (
            "The more folds are used, the closer `k`-fold cross-validation comes to LOOCV."
        ),
        ("loocv-as-folds", "false", 1): (
            "LOOCV is what `k`-fold cross-validation becomes when `k` is set to 1."
        ),
        ("loocv-as-folds", "false", 2): (
            "The fewer folds are used, the closer `k`-fold cross-validation comes to LOOCV."
        ),
        ("scored-once", "true", 2): (
            "Both LOOCV and `k`-fold cross-validation give a held-out prediction for every "
            "observation."
        ),
        ("scored-once", "false", 2): (
            "Both LOOCV and the validation set approach give a held-out prediction for every "
            "observation."
        ),
    },
    "validation/in-practice": {
        ("shortcut-scope", "true", 1): (
            "For a cubic polynomial in age fitted by least squares, the exact LOOCV error can "
            "be found from a single fit."
        ),
        ("shortcut-scope", "true", 2): (
            "The formula that gives the exact LOOCV error from residuals and leverages holds "
            "for linear regression but not for logistic regression."
        ),
        ("shortcut-scope", "false", 1): (
            "For a cubic polynomial in age fitted by least squares, the exact LOOCV error can "
            "only be found by refitting for each observation."
        ),
        ("shortcut-scope", "false", 2): (
            "The formula that gives the exact LOOCV error from residuals and leverages holds "
            "for both linear regression and logistic regression."
        ),
        ("leverage-inflates", "true", 2): (
            "Of two policies with the same positive least squares residual, the one with higher "
            "leverage adds more to the LOOCV error."
        ),
        ("leverage-inflates", "false", 2): (
            "Of two policies with the same positive least squares residual, the one with lower "
            "leverage adds more to the LOOCV error."
        ),
        ("press-and-rss", "true", 2): (
            "The LOOCV mean squared error of a least squares model is always at least its "
            "training RSS divided by `n`."
        ),
        ("press-and-rss", "false", 2): (
            "The LOOCV mean squared error of a least squares model is always at most its "
            "training RSS divided by `n`."
        ),
        ("useless-predictor", "true", 2): (
            "Among nested linear models of claim costs, the largest does not always have the "
            "lowest LOOCV error."
        ),
        ("useless-predictor", "false", 2): (
            "Among nested linear models of claim costs, the largest always has the lowest LOOCV "
            "error."
        ),
        ("screening-leak", "true", 2): (
            "For cross-validation to assess a stepwise procedure fairly, the selection must be "
            "repeated within each training set."
        ),
        ("screening-leak", "false", 2): (
            "For cross-validation to assess a stepwise procedure fairly, the selection must be "
            "done once, on all the data, before the split."
        ),
        ("any-method", "true", 1): (
            "Cross-validation applies to a categorical response too, with the share "
            "misclassified in place of the MSE."
        ),
        ("any-method", "true", 2): (
            "Cross-validation can compare a tree with a linear model, because it needs only "
            "their predictions for held-out cases."
        ),
        ("winner-is-flattered", "true", 2): (
            "A holdout sample that has been used again and again to tune a fraud model tends to "
            "give too hopeful a view of that model."
        ),
        ("winner-is-flattered", "false", 2): (
            "A holdout sample that has been used again and again to tune a fraud model tends to "
            "give too gloomy a view of that model."
        ),
    },
    "volatility/models": {
        ("clustering", "false", 1): (
            "These models suit returns in which large moves, of either sign, tend to be "
            "followed by unusually small moves."
        ),
        ("nonnegative-coefficients", "false", 1): (
            "The coefficients on the lagged squared errors in an ARCH model are required to add "
            "up to 0."
        ),
    },
    "walk/stationarity": {
        ("xbar-and-r-charts", "false", 2): (
            "An R chart plots the autocorrelations of successive groups of observations, to "
            "check the stability of the mean."
        ),
    },
    "walk/trends-and-validation": {
        ("split-by-time", "false", 2): (
            "In out-of-sample validation of a time series model, the validation data should all "
            "come before the data used for fitting."
        ),
    },
}
"""In each pool, a statement is known by its idea, its truth, and its number among the wordings."""
