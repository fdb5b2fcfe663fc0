<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for category, items in categories.items() %}
  <question type="category">
    <category><text>top/{{ title }}/{{ category }}</text></category>
  </question>
  {% for item in items %}
  <question type="multichoice">
    <name><text>{{ item.name }}</text></name>
    <questiontext format="html">
      <text>{{ item.html }}</text>
      {% if item.png %}
      <file name="{{ item.png_name }}" path="/" encoding="base64">{{ item.png | base64 }}</file>
      {% endif %}
    </questiontext>
    <defaultgrade>1</defaultgrade>
    <single>true</single>
    <shuffleanswers>true</shuffleanswers>
    <answernumbering>ABCD</answernumbering>
    <showstandardinstruction>0</showstandardinstruction>
    {% for choice in item.choices %}
    <answer fraction="{{ 100 if choice.is_right else 0 }}" format="html">
      <text>{{ choice.html }}</text>
      <feedback format="html"><text>{{ choice.feedback }}</text></feedback>
    </answer>
    {% endfor %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
