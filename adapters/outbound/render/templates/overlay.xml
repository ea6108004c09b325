{#- Final Cut Pro 7's XML, which Premiere and Resolve read. -#}
{%- macro rate() %}<rate><timebase>{{ fps | float | round | int }}</timebase><ntsc>{{ "TRUE" if fps.denominator > 1 else "FALSE" }}</ntsc></rate>{% endmacro -%}
{%- macro picture() %}<samplecharacteristics>{{ rate() }}<width>{{ size.width }}</width><height>{{ size.height }}</height><pixelaspectratio>square</pixelaspectratio><fielddominance>none</fielddominance></samplecharacteristics>{% endmacro -%}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
<xmeml version="4">
  <sequence id="overlay">
    <name>{{ title }}</name>
    <duration>{{ stretches[-1].stop }}</duration>
    {{ rate() }}
    <timecode>{{ rate() }}<string>{{ "%02d:%02d:%02d:00" % (timecode // 3600, timecode // 60 % 60, timecode % 60) }}</string><frame>{{ first }}</frame><displayformat>NDF</displayformat></timecode>
    <media>
      <video>
        <format>{{ picture() }}</format>
        <track>
          {%- for each in stretches %}
          <clipitem id="clip-{{ loop.index }}">
            <name>{{ each.file_name }}</name>
            <duration>{{ each.frames }}</duration>
            {{ rate() }}
            <start>{{ each.start }}</start><end>{{ each.stop }}</end><in>0</in><out>{{ each.frames }}</out>
            <alphatype>straight</alphatype>
            {%- if each.still %}
            <stillframe>TRUE</stillframe>
            {%- endif %}
            <file id="file-{{ loop.index }}">
              <name>{{ each.file_name }}</name>
              <pathurl>{{ media }}/{{ each.file_name }}</pathurl>
              {{ rate() }}
              <duration>{{ each.frames }}</duration>
              <media><video>{{ picture() }}</video></media>
            </file>
          </clipitem>
          {%- endfor %}
        </track>
      </video>
    </media>
  </sequence>
</xmeml>
