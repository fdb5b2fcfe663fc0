# Writes data/r_reference.json, which the tests and the cross-checks chapter compare with.
# Run from the project's root: Rscript tools/references/exploratory.R
# Every iteration is run far past its default tolerance, and from several starts.
suppressMessages({
  library(psych)
  library(GPArotation)
})
set.seed(1)

read_data <- function(name) read.csv(file.path("data", paste0(name, ".csv")))
plain <- function(x) unname(unclass(as.matrix(x))[, , drop = FALSE])

printed <- subset(read_data("paper_figures"), table == "Table 3")
bank <- read_data("bank")
money <- c("income", "balance_current", "balance_savings", "investments", "credit_limit",
           "loan_balance")
features <- cbind(log(bank[money]), bank[c("age", "tenure", "utilization", "card_tx",
                                           "mobile_logins", "branch_visits", "missed_payments")])
answers <- read_data("questionnaire")
items <- na.omit(answers)

# k is the number of components to rotate, and factors a number that the model can identify.
from_rows <- function(rows, k, factors) list(r = cor(rows), n = nrow(rows), k = k, factors = factors)
cases <- list(
  weather = list(r = matrix(as.numeric(printed$printed), 7), n = 49987, k = 4, factors = 3),
  houses = from_rows(read_data("houses"), 4, 4),
  yacht = from_rows(read_data("yacht"), 5, 3),
  istanbul = list(r = plain(read_data("istanbul")[, -(1:4)]), n = 536, k = 2, factors = 2),
  bank = from_rows(features, 4, 4),
  questionnaire = from_rows(items, 5, 5)
)

best_rotation <- function(loadings, rotate, ...) {
  k <- ncol(loadings)
  starts <- c(list(diag(k)), replicate(9, Random.Start(k), simplify = FALSE))
  fits <- lapply(starts, function(start) {
    suppressWarnings(rotate(loadings, Tmat = start, eps = 1e-7, maxit = 2000, ...))
  })
  best <- fits[[which.min(sapply(fits, function(fit) tail(fit$Table[, 2], 1)))]]
  list(loadings = plain(best$loadings), phi = if (is.null(best$Phi)) diag(k) else plain(best$Phi))
}

rotations <- function(loadings, normalize) {
  p <- nrow(loadings)
  k <- ncol(loadings)
  best <- function(...) best_rotation(loadings, normalize = normalize, ...)
  list(
    varimax = best(Varimax),
    quartimax = best(quartimax),
    equamax = best(cfT, kappa = k / (2 * p)),
    parsimax = best(cfT, kappa = (k - 1) / (p + k - 2)),
    orthomax = best(cfT, kappa = 0.5 / p),
    oblimin = best(oblimin, gam = -0.5),
    quartimin = best(quartimin),
    geomin = best(geominQ, delta = 0.01)
  )
}

# Both functions run a loose varimax of their own first, so they are given a converged one.
promaxes <- function(varimax) {
  by_stats <- stats::promax(varimax)
  by_psych <- psych::kaiser(varimax, rotate = "Promax")
  list(
    r = list(loadings = plain(by_stats$loadings), phi = solve(crossprod(by_stats$rotmat))),
    psych = list(loadings = plain(by_psych$loadings), phi = plain(by_psych$Phi))
  )
}

quietly <- function(call) suppressWarnings(suppressMessages(call))

extractions <- function(case) {
  ml <- factanal(covmat = case$r, factors = case$factors, n.obs = case$n, rotation = "none",
                 control = list(nstart = 30, opt = list(factr = 10, maxit = 5000)))
  by_psych <- function(...) quietly(fa(case$r, case$factors, n.obs = case$n, rotate = "none", ...))
  minres <- by_psych(fm = "minres")
  paf <- by_psych(fm = "pa", min.err = 1e-12, max.iter = 5000)
  fit <- by_psych(fm = "ml")
  list(
    ml = list(uniquenesses = unname(ml$uniquenesses), loadings = plain(ml$loadings),
              objective = unname(ml$criteria["objective"]), chi_square = unname(ml$STATISTIC),
              pvalue = unname(ml$PVAL), df = ml$dof),
    minres = list(uniquenesses = unname(minres$uniquenesses), loadings = plain(minres$loadings)),
    paf = list(uniquenesses = unname(paf$uniquenesses), loadings = plain(paf$loadings)),
    fit = list(rmsea = unname(fit$RMSEA[1:3]), tli = fit$TLI, bic = fit$BIC, rmsr = fit$rms)
  )
}

analyse <- function(case) {
  eigen <- eigen(case$r, symmetric = TRUE)
  loadings <- eigen$vectors[, 1:case$k] %*% diag(sqrt(eigen$values[1:case$k]))
  adequacy <- KMO(case$r)
  normalised <- rotations(loadings, TRUE)
  list(
    k = case$k, factors = case$factors, eigenvalues = eigen$values,
    kmo = adequacy$MSA, msa = unname(adequacy$MSAi),
    bartlett = cortest.bartlett(case$r, case$n)$chisq,
    normalised = normalised, not_normalised = rotations(loadings, FALSE),
    promax = promaxes(normalised$varimax$loadings), extraction = extractions(case)
  )
}

on_bank <- FactoMineR::PCA(cbind(features, read_data("bank_latent")["affluence"], bank["segment"]), ncp = 3,
                           quanti.sup = 14, quali.sup = 15, graph = FALSE)
five <- factanal(items, 5, rotation = "none", control = list(opt = list(factr = 10)))
oblique <- quartimin(unclass(five$loadings), normalize = TRUE, eps = 1e-7, maxit = 20000)
first_scores <- function(method) {
  found <- factor.scores(items, oblique$loadings, Phi = oblique$Phi, method = method)
  plain(head(found$scores, 20))
}
neuroticism <- items[paste0("N", 1:5)]

reference <- list(
  versions = list(R = paste(R.version$major, R.version$minor, sep = "."),
                  psych = format(packageVersion("psych")),
                  GPArotation = format(packageVersion("GPArotation")),
                  FactoMineR = format(packageVersion("FactoMineR"))),
  data = lapply(cases, analyse),
  bank = list(
    cos2 = plain(on_bank$var$cos2), contributions = plain(on_bank$var$contrib),
    row_cos2 = plain(head(on_bank$ind$cos2, 20)),
    row_contributions = plain(head(on_bank$ind$contrib, 20)),
    affluence = unname(on_bank$quanti.sup$cor[1, ]^2), segment = unname(on_bank$quali.sup$eta2[1, ])
  ),
  questionnaire = list(
    polychoric = plain(polychoric(items, correct = 0, progress = FALSE)$rho),
    tetrachoric = plain(tetrachoric(1 * (neuroticism > 3), correct = 0)$rho),
    spearman_pairwise = plain(cor(answers[1:8], method = "spearman", use = "pairwise")),
    map = quietly(VSS(items, 8, rotate = "none", plot = FALSE))$map,
    alpha = unlist(psych::alpha(neuroticism)$total[1:2], use.names = FALSE),
    omega = quietly(omega(neuroticism, 1, plot = FALSE))$omega.tot,
    oblimin = plain(oblique$loadings),
    scores = list(regression = first_scores("Thurstone"), bartlett = first_scores("Bartlett"),
                  ten_berge = first_scores("tenBerge"))
  )
)
jsonlite::write_json(reference, "data/r_reference.json", digits = 11, auto_unbox = TRUE)
