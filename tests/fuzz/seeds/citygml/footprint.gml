<CityModel><boundedBy><Envelope srsName="urn:ogc:def:crs:EPSG::4326"/></boundedBy><cityObjectMember><Road/></cityObjectMember>
<cityObjectMember><Building><measuredHeight uom="m">9</measuredHeight><lod0FootPrint><Polygon><exterior><LinearRing>
<posList srsDimension="2">40 -74 40.001 -74 40 -74.001</posList></LinearRing></exterior></Polygon></lod0FootPrint></Building></cityObjectMember></CityModel>
