{% import "parts.xml" as parts %}
<p:sldLayout xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">
  <p:cSld name="{{ name }}">
    {% if cover %}
    <p:bg><p:bgPr>{{ parts.fill("accent1") }}<a:effectLst/></p:bgPr></p:bg>
    {% endif %}
    <p:spTree>
      {{ parts.group() }}
      {% for place in places %}
      {{ parts.placeholder(place, inherits=place in on_master) }}
      {% endfor %}
    </p:spTree>
  </p:cSld>
</p:sldLayout>
