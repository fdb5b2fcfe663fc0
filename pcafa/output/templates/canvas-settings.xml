<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <description>Choose one answer to each question.</description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ groups | length }}</points_possible>
  <shuffle_answers>true</shuffle_answers>
  <allowed_attempts>1</allowed_attempts>
  <scoring_policy>keep_highest</scoring_policy>
  {# Or the first student to finish could pass them on. #}
  <show_correct_answers>false</show_correct_answers>
  <available>false</available>
</quiz>
