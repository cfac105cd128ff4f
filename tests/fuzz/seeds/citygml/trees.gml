<CityModel xmlns:gml="http://www.opengis.net/gml" xmlns:xlink="http://www.w3.org/1999/xlink">
<cityObjectMember><SolitaryVegetationObject><lod2ImplicitRepresentation><ImplicitGeometry>
<transformationMatrix>1 0 0 0 0 1 0 0 0 0 2 0 0 0 0 1</transformationMatrix><relativeGMLGeometry><MultiSurface gml:id="m">
<surfaceMember><Polygon gml:id="p"><exterior><LinearRing><posList>0 0 0 2 0 0 1 0 5</posList></LinearRing></exterior></Polygon></surfaceMember>
</MultiSurface></relativeGMLGeometry><referencePoint><Point><pos>5 6 7</pos></Point></referencePoint>
</ImplicitGeometry></lod2ImplicitRepresentation></SolitaryVegetationObject></cityObjectMember>
<cityObjectMember><CityFurniture><lod2ImplicitRepresentation><ImplicitGeometry><relativeGMLGeometry xlink:href="#m"/>
<referencePoint><Point><pos>9 9 7</pos></Point></referencePoint></ImplicitGeometry></lod2ImplicitRepresentation></CityFurniture></cityObjectMember>
<appearanceMember><Appearance><surfaceDataMember><X3DMaterial><isFront>true</isFront><diffuseColor>0 0.5 0</diffuseColor>
<transparency>0.2</transparency><target>#m</target></X3DMaterial></surfaceDataMember>
<surfaceDataMember><GeoreferencedTexture><imageURI>wall.png</imageURI><preferWorldFile>true</preferWorldFile>
<referencePoint><Point><pos>1 2</pos></Point></referencePoint><orientation>1 0 0 -1</orientation><target>#p</target>
</GeoreferencedTexture></surfaceDataMember></Appearance></appearanceMember></CityModel>
