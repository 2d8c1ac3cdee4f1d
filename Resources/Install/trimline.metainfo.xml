<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The project has no domain, and "local" is reserved for names without one. -->
  <id>local.trimline.trimline</id>
  <name>Trimline</name>
  <summary>Look through a video and cut pieces out of it</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Trimline is a video trimmer whose picture keeps up with the pointer. An export has exactly the frames that you
      chose, and whole groups of pictures are copied untouched.
    </p>
    <ul>
      <li>Join files, and put their pieces in any order</li>
      <li>Hide a part of the picture, change the speed, and fade in and out</li>
      <li>Find scenes, silences and spoken lines in subtitles</li>
      <li>Make a GIF, or a file that fits a size limit</li>
    </ul>
  </description>
  <launchable type="desktop-id">trimline.desktop</launchable>
  <provides>
    <binary>trimline</binary>
    <mediatype>application/x-trimline</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
