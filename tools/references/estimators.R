# Writes tests/stored/lavaan.json: full-information tests, and polychoric, mixed and weighted
# correlations.
# Run from the project's root: Rscript tools/references/estimators.R
suppressMessages(library(lavaan))
set.seed(1)

case <- function(name) read.csv(file.path("tests", "cases", paste0(name, ".csv")))

full_information <- function(rows, k) {
  # With one factor, efa() stops at a local optimum of optional_item, which cfa() passes.
  fit <- if (k == 1) {
    cfa(paste("f =~", paste(names(rows), collapse = " + ")), rows, missing = "ml", std.lv = TRUE)
  } else {
    efa(rows, nfactors = k, missing = "ml", rotation = "none", output = "lavaan")
  }
  as.list(fitMeasures(fit, c("chisq", "df", "baseline.chisq", "rmsea", "tli")))
}

polychoric <- function(rows) {
  found <- suppressWarnings(lavCor(rows, ordered = names(rows), se = "none", cor.smooth = FALSE))
  unname(unclass(found)[, ])
}

# Some of the simulated skewed columns are cut into ratings, as the tests do too.
skewed <- read.csv("tests/stored/skewed.csv")[1:8]
ratings <- c("y1", "y4", "y7")
mixed <- transform(skewed, y1 = round(pmin(y1, 6)), y4 = 1 * (y4 > 3), y7 = round(pmin(y7, 5)))
holed <- mixed
holed[(row(holed) * 7 + col(holed) * 3) %% 31 < 2 | (row(holed) %% 4 == 0 & col(holed) == 2)] <- NA
mixed_of <- function(rows) {
  unname(unclass(lavCor(rows, ordered = ratings, missing = "pairwise", cor.smooth = FALSE))[, ])
}
weighted <- cov.wt(skewed, 1 + seq_len(nrow(skewed)) %% 7, cor = TRUE)

reference <- list(
  versions = list(R = paste(R.version$major, R.version$minor, sep = "."),
                  lavaan = format(packageVersion("lavaan"))),
  optional_item = lapply(c(1, 3), full_information, rows = case("optional_item")),
  questionnaire = full_information(read.csv(file.path("data", "questionnaire.csv")), 5),
  mixed = list(complete = mixed_of(mixed), holed = mixed_of(holed)),
  weighted = lapply(weighted[c("cor", "cov", "center")], unname),
  polychoric = sapply(c("rare_items", "binary_items_few_rows"), function(name) polychoric(case(name)),
                      simplify = FALSE)
)
jsonlite::write_json(reference, "tests/stored/lavaan.json", digits = 8, auto_unbox = TRUE)
