{% import "parts.xml" as parts %}
{% set title, body = places[:2] %}
<p:sldMaster xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">
  <p:cSld>
    <p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>
    <p:spTree>
      {{ parts.group() }}
      <p:sp>
        <p:nvSpPr><p:cNvPr id="2" name="Band"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
        <p:spPr>{{ parts.frame(band) }}{{ parts.fill("accent1") }}<a:ln><a:noFill/></a:ln></p:spPr>
      </p:sp>
      {% for place in places %}
      {{ parts.placeholder(place, styled=place not in (title, body)) }}
      {% endfor %}
    </p:spTree>
  </p:cSld>
  <p:txStyles>
    <p:titleStyle>{{ parts.level(title, font="mj") }}</p:titleStyle>
    <p:bodyStyle>{% for depth in range(1, 6) %}{{ parts.level(body, depth) }}{% endfor %}</p:bodyStyle>
    <p:otherStyle/>
  </p:txStyles>
</p:sldMaster>
