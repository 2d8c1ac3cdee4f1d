<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-trimline">
    <comment>Trimline edit</comment>
    <sub-class-of type="application/json"/>
    <icon name="trimline"/>
    <glob pattern="*.trimline"/>
  </mime-type>
</mime-info>
