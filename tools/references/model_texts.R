# Writes tests/stored/model_texts.json: what lavaan makes of each model in model_texts.txt.
# Run from the root of the project: Rscript tools/references/model_texts.R
suppressMessages(library(lavaan))
pupils <- setNames(read.csv("data/pupils.csv"), c("school", paste0("x", 1:9)))
ratings <- as.data.frame(lapply(pupils[-1], function(x) findInterval(scale(x), c(-0.8, 0, 1))))
whole <- paste(readLines("tests/stored/model_texts.txt"), collapse = "\n")
texts <- strsplit(whole, "## ")[[1]][-1]
texts <- setNames(sub("^[^\n]*\n", "", texts), sub("\n.*", "", texts))

tested <- function(fit, chi_square = "chisq") {
  list(chi_square = fitMeasures(fit, chi_square)[[1]], df = fitMeasures(fit, "df")[[1]])
}
each_way <- function(text) {
  fit <- cfa(text, pupils)
  raw <- parameterEstimates(fit, remove.eq = TRUE)
  # Under WLSMV an item's residual variance is no parameter, and a lone item gives no scale.
  sets_a_residual <- grepl("x(.) ~~ [^x]+\\*x\\1", text)
  text <- sub("visual  =~ x1\n", "visual =~ x1; visual ~~ 1*visual\n", text, fixed = TRUE)
  c(tested(fit), list(
    estimates = as.list(setNames(raw$est, paste(raw$lhs, raw$op, raw$rhs))),
    ordinal = if (!sets_a_residual) tested(cfa(text, ratings, ordered = TRUE), "chisq.scaled")
  ))
}
reference <- list(lavaan = format(packageVersion("lavaan")), texts = lapply(texts, each_way))
jsonlite::write_json(reference, "tests/stored/model_texts.json", digits = I(8), auto_unbox = TRUE, null = "null")
