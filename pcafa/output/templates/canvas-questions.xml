<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}
<material><mattext texttype="text/html">{{ html }}</mattext></material>
{%- endmacro %}
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{# An option's identifier is its place, which is already random. #}
{% macro multiple_choice(item, item_ident) %}
<item ident="{{ item_ident }}" title="{{ item.name }}">
  <itemmetadata>
    <qtimetadata>
      {{ field("question_type", "multiple_choice_question") }}
      {{ field("points_possible", 1) }}
    </qtimetadata>
  </itemmetadata>
  <presentation>
    {{ material(item.html) }}
    <response_lid ident="response1" rcardinality="Single">
      <render_choice shuffle="Yes">
        {% for choice in item.choices %}
        <response_label ident="{{ loop.index }}">{{ material(choice.html) }}</response_label>
        {% endfor %}
      </render_choice>
    </response_lid>
  </presentation>
  <resprocessing>
    <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
    {% for choice in item.choices %}
    <respcondition continue="Yes">
      <conditionvar><varequal respident="response1">{{ loop.index }}</varequal></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="{{ loop.index }}_fb"/>
    </respcondition>
    {% endfor %}
    {# This comes last, because Canvas gives an option the score of its last condition. #}
    {% for choice in item.choices %}
    {% if choice.is_right %}
    <respcondition continue="No">
      <conditionvar><varequal respident="response1">{{ loop.index }}</varequal></conditionvar>
      <setvar varname="SCORE" action="Set">100</setvar>
    </respcondition>
    {% endif %}
    {% endfor %}
  </resprocessing>
  {% for choice in item.choices %}
  <itemfeedback ident="{{ loop.index }}_fb"><flow_mat>{{ material(choice.feedback) }}</flow_mat></itemfeedback>
  {% endfor %}
</item>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ title }}">
<section ident="root_section">
{% for question, items in groups %}
{% set group_ident = ident ~ "_" ~ loop.index %}
{% if question.is_template %}
<section ident="{{ group_ident }}" title="Question {{ question.label }}">
<selection_ordering>
  <selection>
    <selection_number>1</selection_number>
    <selection_extension><points_per_item>1</points_per_item></selection_extension>
  </selection>
</selection_ordering>
{% for item in items %}
{{ multiple_choice(item, group_ident ~ "_" ~ loop.index) }}
{% endfor %}
</section>
{% else %}
{{ multiple_choice(items[0], group_ident) }}
{% endif %}
{% endfor %}
</section>
</assessment>
</questestinterop>
