# Writes tests/stored/lavaan.json: full-information tests, and polychorics with empty cells.
# Run from the project's root: Rscript tools/reference_lavaan.R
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

reference <- list(
  versions = list(R = paste(R.version$major, R.version$minor, sep = "."),
                  lavaan = format(packageVersion("lavaan"))),
  optional_item = lapply(c(1, 3), full_information, rows = case("optional_item")),
  questionnaire = full_information(read.csv(file.path("data", "questionnaire.csv")), 5),
  polychoric = sapply(c("rare_items", "binary_items_few_rows"), function(name) polychoric(case(name)),
                      simplify = FALSE)
)
jsonlite::write_json(reference, "tests/stored/lavaan.json", digits = 8, auto_unbox = TRUE)
