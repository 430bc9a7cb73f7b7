"""The works that a Methods paragraph may cite."""

BENJAMINI = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. Journal of the Royal Statistical Society B 57:289–300."
)
CHOW = (
    "Chow CK, Liu CN (1968). Approximating discrete probability distributions with dependence "
    "trees. IEEE Transactions on Information Theory 14:462–467."
)
COX = (
    "Cox DR (1972). Regression models and life-tables. Journal of the Royal Statistical Society B "
    "34:187–220."
)
FRIEDMAN_ORDERS = (
    "Friedman N, Koller D (2003). Being Bayesian about network structure. A Bayesian approach to "
    "structure discovery in Bayesian networks. Machine Learning 50:95–125."
)
FRIEDMAN_CANDIDATES = (
    "Friedman N, Nachman I, Pe’er D (1999). Learning Bayesian network structure from massive "
    "datasets: the “sparse candidate” algorithm. Uncertainty in Artificial Intelligence, 206–215."
)
GEIGER = (
    "Geiger D, Heckerman D (2002). Parameter priors for directed acyclic graphical models and the "
    "characterization of several probability distributions. Annals of Statistics 30:1412–1440."
)
HECKERMAN = (
    "Heckerman D, Geiger D, Chickering DM (1995). Learning Bayesian networks: the combination of "
    "knowledge and statistical data. Machine Learning 20:197–243."
)
KAISER = (
    "Kaiser HF (1958). The varimax criterion for analytic rotation in factor analysis. "
    "Psychometrika 23:187–200."
)
KASZA = (
    "Kasza J, Glonek G, Solomon P. Estimating Bayesian networks for high-dimensional data with "
    "complex mean structure and random effects."
)
LIU = (
    "Liu F, Zhang SW, Guo WF, Wei ZG, Chen L (2016). Inference of gene regulatory network based "
    "on local Bayesian networks. PLoS Computational Biology 12:e1005024."
)
SCHWARZ = "Schwarz G (1978). Estimating the dimension of a model. Annals of Statistics 6:461–464."
SHARMA = (
    "Sharma N, Millstein J (2023). CausNet: generational orderings based search for optimal "
    "Bayesian networks via dynamic programming with parent set constraints. BMC Bioinformatics "
    "24:46."
)
SILANDER = (
    "Silander T, Myllymäki P (2006). A simple approach for finding the globally optimal Bayesian "
    "network structure. Uncertainty in Artificial Intelligence, 445–452."
)
WANG_SIGNALS = (
    "Wang G, Sarkar A, Carbonetto P, Stephens M (2020). A simple new approach to variable "
    "selection in regression, with application to genetic fine mapping. Journal of the Royal "
    "Statistical Society B 82:1273–1300."
)
YIN = (
    "Yin W, Garimalla S, Moreno A, et al. (2015). A tree-like Bayesian structure learning "
    "algorithm for small-sample datasets from complex biological model systems. BMC Systems "
    "Biology 9:49."
)
