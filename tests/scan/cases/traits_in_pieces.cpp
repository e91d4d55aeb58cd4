USTRUCT() struct FItem : public FFastArraySerializerItem { GENERATED_BODY() UPROPERTY() int32 Id; UPROPERTY() int32 Count; UPROPERTY() bool bEquipped; };
USTRUCT() struct FList : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FItem> Items; };
template<> struct TStructOpsTypeTraits<FList> : public TStructOpsTypeTraitsBase2<FList>
{
	enum { WithCopy = false };
	enum { WithNetDeltaSerializer = true };
};
USTRUCT() struct FOther : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FItem> Items; };
template<> struct TStructOpsTypeTraits<FOther> : public TStructOpsTypeTraitsBase2<FOther>
{
	enum
	{
#if UE_WITH_IRIS
		WithCopy = true,
#else
		WithNetDeltaSerializer = true,
#endif
	};
};
UCLASS()
class ABag : public AActor
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FList L;
	UPROPERTY(Replicated) FOther O;
	void TwoEnums() { L.Items[0].Count++; } // expect: not-marked
	void UnderIf() { O.Items[0].Count++; } // expect: not-marked
};
