<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="props" tilewidth="32" tileheight="24" tilecount="1" columns="0">
 <tile id="0" type="Chest">
  <properties>
   <property name="gold" type="int" value="1"/>
   <property name="wooden" type="bool" value="true"/>
  </properties>
  <image source="../art/chest.png" width="16" height="24"/>
 </tile>
</tileset>
