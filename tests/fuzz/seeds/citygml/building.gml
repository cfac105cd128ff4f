<CityModel xmlns:gml="http://www.opengis.net/gml" xmlns:xlink="http://www.w3.org/1999/xlink">
<cityObjectMember><Building gml:id="b"><gml:name>Hall</gml:name><storeysAboveGround>2</storeysAboveGround>
<stringAttribute name="roofType"><value>1000</value></stringAttribute>
<lod2Solid><Solid><exterior><CompositeSurface><surfaceMember xlink:href="#p"/></CompositeSurface></exterior></Solid></lod2Solid>
<boundedBy><WallSurface><lod2MultiSurface><MultiSurface><surfaceMember><Polygon gml:id="p">
<exterior><LinearRing gml:id="r"><posList srsDimension="3">0 0 0 9 0 0 9 0 9 0 0 9 0 0 0</posList></LinearRing></exterior>
<interior><LinearRing><pos>2 0 2</pos><pos>4 0 2</pos><pos>2 0 4</pos></LinearRing></interior>
</Polygon></surfaceMember></MultiSurface></lod2MultiSurface></WallSurface></boundedBy>
<consistsOfBuildingPart><BuildingPart><lod1Solid><Triangle gml:id="t"><exterior><LinearRing>
<coordinates>0,0,9 9,0,9 0,9,9</coordinates></LinearRing></exterior></Triangle></lod1Solid></BuildingPart></consistsOfBuildingPart>
<appearance><Appearance><surfaceDataMember><ParameterizedTexture><imageURI>wall.png</imageURI><target uri="#p"><TexCoordList>
<textureCoordinates ring="#r">0 0 1 0 1 1 0 1 0 0</textureCoordinates></TexCoordList></target>
<target uri="#t"><TexCoordGen><worldToTexture>1 0 0 0 0 1 0 0 0 0 0 1</worldToTexture></TexCoordGen></target>
</ParameterizedTexture></surfaceDataMember></Appearance></appearance></Building></cityObjectMember></CityModel>
